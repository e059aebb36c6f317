/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's tables: one for each key that its profiles can answer. */
#include "html/page-parts.h"

#include <string.h>

#include "base/parallel.h"
#include "report/ranking.h"

#define MAX_ROWS 1000

static gboolean has_field(const Key *key, Field field)
{
    for (const KeyColumn *column = key->columns; column->field; column++) {
        if (column->field == field && column->title) {
            return TRUE;
        }
    }
    return FALSE;
}

/* What a row's cost holds, which shows in the columns that go with it. */
static const char *cost_title(const Key *key)
{
    if (has_field(key, FIELD_CALLED)) {
        return has_field(key, FIELD_SELF) ? "Ir with helpers" : "self Ir";
    }
    return has_field(key, FIELD_PER_CALL) ? "inclusive Ir" : "self Ir";
}

static json_t *row_at(json_t *table, guint index)
{
    return json_array_get(json_object_get(table, "rows"), index);
}

static void add_warnings(json_t *table, const Grouping *grouping)
{
    FOREACH (const char, warning, grouping->warnings) {
        page_say(table, "warnings", "%s", warning);
    }
}

static json_t *profile_table(Subject *subject, const Key *by, GError **error)
{
    const Profile *profile = subject->profiles[0];
    g_autoptr(Grouping) own =
        by == BY_FUNCTION ? NULL : grouping_new(profile, by, GROUP_EXACT, error);
    Grouping *grouping = by == BY_FUNCTION ? subject->grouping : own;
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    Ranking ranking = {
        .grouping = grouping,
        .events = {profile_event(profile, "Ir")},
        .n_events = 1,
        .with_inclusive = ranking_has_inclusive(by),
        .filter = &(Filter){0},
        .limit = page_room(subject, MAX_ROWS),
        .listed = listed,
    };
    Count kept;

    if (!grouping) {
        return NULL;
    }
    if (ranking.events[0] != 0) {
        grouping_rank(grouping, ranking.events[0]);
    }
    grouping_order(grouping);

    g_autoptr(Table) table = ranking_to_table(&ranking, &kept);
    json_t *json = page_table_from(table, by->name);
    json_object_set_new(json_array_get(json_object_get(json, "columns"), 1), "title",
                        json_string(cost_title(by)));
    add_warnings(json, grouping);
    for (guint i = 0; i < listed->len; i++) {
        const Group *group = listed->pdata[i];
        page_add_pieces(subject, json, row_at(json, i), by, &group);
    }
    guint n_rows = 0;
    FOREACH (const Group, group, grouping->groups) {
        n_rows += group->cost[ranking.events[0]] > 0;
    }
    json_object_set_new(json, "omitted", json_count(n_rows - MIN(n_rows, listed->len)));
    return json;
}

/* `diff` has no room to split a function's change, but says the same in its last sentence. */
static const char *calls_title(const Key *by)
{
    return by == BY_FUNCTION ? "calls" : by->calls_title;
}

/* Such as a file, or an opcode's main helper. */
static gboolean is_remark(const KeyColumn *column)
{
    return column->title && column->field > FIELD_LAST_PART && column->field <= FIELD_FUNCTION;
}

static void add_key_column(Table *table, const KeyColumn *column)
{
    table_add_column(table, column->key, column->title,
                     column->showing == AS_PATH ? COLUMN_PATH : COLUMN_TEXT);
}

static Table *new_change_table(const Subject *subject, const Key *by)
{
    const Key *key = by;
    g_autofree char *change = g_strconcat("change in ", cost_title(key), NULL);
    Table *table = table_new();

    for (const KeyColumn *column = key->columns; column->field; column++) {
        if (column->field <= FIELD_LAST_PART) {
            add_key_column(table, column);
        }
    }
    table_add_column(table, NULL, change, COLUMN_NUMBER);
    table_add_column(table, NULL, "%", COLUMN_NUMBER);
    for (guint run = 0; run < subject->n_profiles; run++) {
        json_auto_t *label = page_run_label(subject, run);
        table_add_column(table, NULL, json_string_value(label), COLUMN_NUMBER);
    }
    if (calls_title(by)) {
        g_autofree char *more = g_strconcat("more ", calls_title(by), NULL);
        g_autofree char *costlier = g_strconcat("costlier ", calls_title(by), NULL);
        table_add_column(table, NULL, more, COLUMN_NUMBER);
        table_add_column(table, NULL, costlier, COLUMN_NUMBER);
        table_add_column(table, NULL, "cost of each", COLUMN_NUMBER);
    }
    for (const KeyColumn *column = key->columns; column->field; column++) {
        if (is_remark(column)) {
            add_key_column(table, column);
        }
    }
    return table;
}

static char *cost_of_each(const Change *change, guint run)
{
    return change->calls[run]
               ? g_strdup_printf("%.1f", (double)change->cost[run] / (double)change->calls[run])
               : g_strdup("-");
}

static void add_split(Table *table, const Change *change, guint last)
{
    gint64 from_calls = change_from_calls(change->cost[0], change->calls[0], change->cost[last],
                                          change->calls[last]);
    g_autofree char *before = cost_of_each(change, 0);
    g_autofree char *after = cost_of_each(change, last);

    if (change->calls[0] == 0 && change->calls[last] == 0) {
        return table_add_empties(table, 3);
    }
    table_add_delta(table, from_calls);
    table_add_delta(table, change->delta - from_calls);
    table_add_textf(table, "%s → %s", before, after);
}

/* Empty for a kind of text that a comparison does not know. */
static const char *remark(const Subject *subject, const Group *group, Field field)
{
    switch (field) {
    case FIELD_WHERE:
        return group->where;
    case FIELD_HOME:
        return group_home(group);
    case FIELD_ROLE:
        return op_counts_main_role(&group->ops);
    case FIELD_FUNCTION:
        return group->function ? page_function(subject, group->function)->name : NULL;
    default:
        return NULL;
    }
}

static void add_change(Table *table, const Subject *subject, const Key *by, const Change *change)
{
    guint last = subject->n_profiles - 1;

    for (guint i = 0; i == 0 || by->parts[i]; i++) {
        table_add_text(table, by->parts[0] ? change->group->values[i] : change->name);
    }
    table_add_delta(table, change->delta);
    if (change->cost[0] == 0 && change->delta > 0) {
        table_add_text(table, "new");
    } else {
        table_add_percent_change(table, change->cost[0], change->cost[last]);
    }
    for (guint run = 0; run <= last; run++) {
        table_add_count(table, change->cost[run]);
    }
    if (calls_title(by)) {
        add_split(table, change, last);
    }
    for (const KeyColumn *column = by->columns; column->field; column++) {
        if (is_remark(column)) {
            table_add_text(table, remark(subject, change->group, column->field));
        }
    }
}

/* Of those that moved alike, as most do by not moving, the costliest first. */
static int compare_changes(gconstpointer first, gconstpointer second)
{
    const Change *a = *(Change *const *)first;
    const Change *b = *(Change *const *)second;
    int order = count_order(b->spread, a->spread);

    order = order ? order : count_order(b->cost[0], a->cost[0]);
    return order ? order : strcmp(a->key, b->key);
}

static json_t *change_table(Subject *subject, const Key *by, GError **error)
{
    g_autoptr(Comparison) own =
        by == BY_FUNCTION ? NULL
                          : comparison_new(subject->profiles, subject->n_profiles, by, "Ir", error);
    Comparison *comparison = by == BY_FUNCTION ? subject->comparison : own;
    g_autoptr(Table) table = new_change_table(subject, by);
    guint n_rows = 0;

    if (!comparison) {
        return NULL;
    }
    g_ptr_array_sort(comparison->changes, compare_changes);
    FOREACH (const Change, change, comparison->changes) {
        if ((change->spread > 0 || change->cost[0] > 0) &&
            n_rows++ < page_room(subject, MAX_ROWS)) {
            add_change(table, subject, by, change);
        }
    }
    json_t *json = page_table_from(table, by->name);
    FOREACH (const Grouping, grouping, comparison->groupings) {
        add_warnings(json, grouping);
    }
    for (guint i = 0; i < table_n_rows(table); i++) {
        const Change *change = comparison->changes->pdata[i];
        const Group *groups[STACKS_MAX_PROFILES];
        for (guint run = 0; run < subject->n_profiles; run++) {
            const Grouping *grouping = comparison->groupings->pdata[run];
            groups[run] = g_hash_table_lookup(grouping->by_key, change->key);
        }
        page_add_pieces(subject, json, row_at(json, i), by, groups);
        if (change->match) {
            json_object_set_new(row_at(json, i), "isInferred", json_true());
        }
    }
    json_object_set_new(json, "omitted", json_count(n_rows - table_n_rows(table)));
    return json;
}

static void refuse(Subject *subject, const Key *by, const char *reason)
{
    g_autofree char *printable = text_printable(reason);

    page_say(json_object_get(subject->json, "refusals"), printable, "%s", by->name);
}

typedef struct Answer {
    Subject *subject;
    const Key *by;
    json_t *table; /* or NULL, with an error */
    GError *error;
} Answer;

static void answer_key(guint index, gpointer answers)
{
    Answer *answer = (Answer *)answers + index;

    answer->table = (answer->subject->comparison ? change_table : profile_table)(
        answer->subject, answer->by, &answer->error);
}

json_t *page_tables(Subject *subject)
{
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof(Answer));
    json_t *tables = json_array();

    if (subject->asked && subject->asked->parts[0]) {
        g_array_append_vals(answers, &(Answer){.subject = subject, .by = subject->asked}, 1);
    }
    FOREACH_KEY (by) {
        /* The rows by function open into those by file. */
        g_array_append_vals(answers, &(Answer){.subject = subject, .by = by},
                            by != BY_FILE_FUNCTION);
    }
    parallel_for(answers->len, answer_key, answers->data);
    FOREACH_ITEM (const Answer, answer, answers) {
        const Key *by = answer->by;
        g_autoptr(GError) error = answer->error;
        json_auto_t *table = answer->table;
        if (!table || !row_at(table, 0)) {
            refuse(subject, by, error ? error->message : "there was none in the run");
            continue;
        }
        json_object_set_new(table, "help", json_string(by->help));
        json_object_set_new(table, "isCause", json_boolean(key_is_cause(by)));
        json_array_append(tables, table);
    }
    return tables;
}
