/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's tables: one for each key that its profiles can answer. One run has those of `top`. */
#include "html/page-rows.h"

#include "base/parallel.h"
#include "report/ranking.h"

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
static json_t *cost_title(const Key *key, const char *event)
{
    gboolean has_helpers = has_field(key, FIELD_CALLED) && has_field(key, FIELD_SELF);
    gboolean is_inclusive = has_field(key, FIELD_PER_CALL) && !has_field(key, FIELD_CALLED) &&
                            !has_field(key, FIELD_JIT_PERCENT);
    gboolean is_self = key->needs & (DIM_FUNCTION | DIM_INLINED | DIM_OP | DIM_FIELD | DIM_TB);

    return json_sprintf(key->parts[0]  ? "%s"
                        : has_helpers  ? "%s with helpers"
                        : is_inclusive ? "inclusive %s"
                        : is_self      ? "self %s"
                                       : "%s",
                        event);
}

/* `listed` gets the Group of each of the table's rows. */
static Table *rank_groups(Grouping *grouping, guint event, GPtrArray *listed)
{
    Ranking ranking = {
        .grouping = grouping,
        .events = {event},
        .n_events = 1,
        .with_inclusive = ranking_has_inclusive(grouping->key),
        .filter = &(Filter){0},
        .listed = listed,
    };
    Count kept;

    if (event != 0) {
        grouping_rank(grouping, event);
    }
    grouping_order(grouping);
    return ranking_to_table(&ranking, &kept);
}

static void answer_for_one(Answer *answer)
{
    const Subject *subject = answer->subject;
    g_autoptr(Grouping) own =
        answer->by == BY_FUNCTION
            ? NULL
            : grouping_new(subject->profiles[0], answer->by, GROUP_EXACT, &answer->error);
    Grouping *grouping = answer->by == BY_FUNCTION ? subject->grouping : own;
    int event =
        grouping ? grouping_require_event(grouping, subject->spec.event, &answer->error) : -1;

    if (event < 0) {
        return;
    }
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    g_autoptr(Table) table = rank_groups(grouping, event, listed);
    g_autoptr(GArray) indexes = page_choose_rows(subject, table);

    answer->table = page_table_from(table, answer->by->name, subject->spec.event, indexes);
    json_object_set_new(json_array_get(json_object_get(answer->table, "columns"), 1), "title",
                        cost_title(answer->by, subject->spec.event));
    for (guint i = 0; i < indexes->len; i++) {
        const Group *group = listed->pdata[g_array_index(indexes, guint, i)];

        page_set_counts(subject, page_finish_row(answer, i, group), &group->cost[event],
                        page_has_time(subject, grouping) ? &group->cost[page_time(subject, 0)]
                                                         : NULL);
    }
    page_add_warnings(answer->table, grouping);
    json_object_set_new(answer->table, "omitted", json_count(listed->len - indexes->len));
}

static void answer_key(guint index, gpointer answers)
{
    Answer *answer = (Answer *)answers + index;

    answer->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    (answer->subject->comparison ? page_compare_runs : answer_for_one)(answer);
}

static void refuse(Subject *subject, const Key *by, const char *reason)
{
    g_autofree char *printable = text_printable(reason);

    page_say(json_object_get(subject->json, "refusals"), printable, "%s", by->name);
}

/* The first is the tab that a reader sees first. */
static GArray *list_questions(Subject *subject)
{
    GArray *answers = g_array_new(FALSE, FALSE, sizeof(Answer));
    const Key *asked = subject->spec.asked;
    gboolean names_rows = asked && (asked->parts[0] || asked->rules != &joined_rules);
    const Key *first = names_rows ? asked : BY_FUNCTION;

    g_array_append_vals(answers, &(Answer){.subject = subject, .by = first}, 1);
    g_array_append_vals(answers, &(Answer){.subject = subject, .by = BY_FUNCTION},
                        first != BY_FUNCTION);
    FOREACH_KEY (by) {
        g_array_append_vals(answers, &(Answer){.subject = subject, .by = by},
                            by != first && by != BY_FUNCTION);
    }
    return answers;
}

json_t *page_tables(Subject *subject)
{
    g_autoptr(GArray) answers = list_questions(subject);
    json_t *tables = json_array();

    subject->rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    parallel_for(answers->len, answer_key, answers->data);
    FOREACH_ITEM (const Answer, answer, answers) {
        const Key *by = answer->by;
        g_autoptr(GError) error = answer->error;
        g_autoptr(GHashTable) rows = answer->rows;
        json_auto_t *table = answer->table;

        if (g_hash_table_size(rows) == 0) {
            refuse(subject, by, error ? error->message : "there was none in the run");
            continue;
        }
        json_object_update_new(table,
                               json_pack("{ss so sb sb s[ii]}", "help", by->help, "costTitle",
                                         cost_title(by, subject->spec.event), "isCause",
                                         key_is_cause(by), "isInOrder", by->is_in_order, "room",
                                         page_room(subject, MAX_FIRST_ROWS),
                                         page_room(subject, MAX_ROWS_BY_COLUMN)));
        json_array_append(tables, table);
        g_hash_table_insert(subject->rows, (gpointer)by, g_steal_pointer(&rows));
    }
    return tables;
}
