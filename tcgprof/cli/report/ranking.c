/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/ranking.h"

#include <string.h>

#include "report/sampled.h"

#define FOREACH_COLUMN(column, ranking) \
    for (const KeyColumn *column = (ranking)->grouping->key->columns; column->field; column++)

gboolean ranking_has_inclusive(const Key *by)
{
    return by->columns[0].showing == IF_ASKED;
}

const KeyColumn *ranking_find_column(const Key *by, const char *name)
{
    for (const KeyColumn *column = by->columns; column->field; column++) {
        if (g_strcmp0(name, column->key) == 0 || g_strcmp0(name, column->title) == 0 ||
            (column->field == FIELD_CALLS && g_str_equal(name, "calls"))) {
            return column;
        }
    }
    return NULL;
}

char *ranking_column_names(const Key *by)
{
    GString *names = g_string_new(NULL);

    for (const KeyColumn *column = by->columns; column->field; column++) {
        if (column->key) {
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", column->key);
        }
    }
    return g_string_free(names, FALSE);
}

static gboolean has_ops(const Group *group)
{
    return group->ops.executions > 0;
}

static gboolean has_arguments(const Group *group)
{
    return group->process->arguments != NULL;
}

static gboolean has_refills(const Group *group)
{
    return group->refills > 0;
}

static gboolean any_group(const Grouping *grouping, gboolean (*test)(const Group *group))
{
    FOREACH (const Group, group, grouping->groups) {
        if (test(group)) {
            return TRUE;
        }
    }
    return FALSE;
}

/* An event's own column may have the name already. */
static gboolean knows_gi(const Ranking *ranking, const KeyColumn *column)
{
    int gi = profile_event(ranking->grouping->profile, "Gi");

    for (guint i = 0; column->field == FIELD_GI && i < ranking->n_events; i++) {
        gi = (int)ranking->events[i] == gi ? -1 : gi;
    }
    return gi >= 0 && !(ranking->grouping->table->flags & TABLE_HAS_NO_GI);
}

gboolean ranking_shows(const Ranking *ranking, const KeyColumn *column)
{
    const Grouping *grouping = ranking->grouping;

    switch (column->field) {
    case FIELD_TRANSLATION: /* it is recorded in Ir only */
        return g_str_equal(grouping->profile->events[ranking->events[0]], "Ir");
    case FIELD_OPS_PER_CALL:
    case FIELD_ROLE:
        return grouping->key != BY_OPCODE || any_group(grouping, has_ops);
    case FIELD_ARGUMENTS:
        return any_group(grouping, has_arguments);
    case FIELD_REFILLS:
    case FIELD_REFILL_IR:
        return any_group(grouping, has_refills);
    case FIELD_PHASE_SHARE ... FIELD_LAST_PHASE_SHARE:
        return ranking->events[0] == 0 &&
               grouping->profile->phases[column->field - FIELD_PHASE_SHARE][0] > 0;
    case FIELD_PHASE ... FIELD_LAST_PHASE:
    case FIELD_KERNEL:
    case FIELD_USER:
        return ranking->events[0] == 0 && grouping->profile->has_phases;
    case FIELD_GI:
    case FIELD_PER_GI:
        return grouping->key->needs == DIM_GUEST || knows_gi(ranking, column);
    default:
        return column->showing != IF_ASKED || ranking->with_inclusive;
    }
}

int ranking_time(const Ranking *ranking)
{
    const Grouping *grouping = ranking->grouping;
    int time = time_beside(grouping->profile, ranking->events[0]);

    for (guint i = 0; i < ranking->n_events; i++) {
        time = (int)ranking->events[i] == time ? -1 : time;
    }
    return time >= 0 && cost_table_has_event(grouping->table, grouping->profile, time) ? time : -1;
}

/* Returns the KeyColumn of each that the key adds. */
static GPtrArray *add_columns(Table *table, const Ranking *ranking)
{
    GPtrArray *columns = g_ptr_array_new();
    const Profile *profile = ranking->grouping->profile;

    table_add_source_root(table, profile->source_root);
    table_add_column(table, "rank", "#", COLUMN_NUMBER);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    for (guint i = 0; i < ranking->n_events; i++) {
        const char *event = profile->events[ranking->events[i]];
        table_add_column(table, event, event, COLUMN_NUMBER);
        if (i > 0) {
            table_mark_optional(table);
        }
    }
    if (ranking_time(ranking) >= 0) {
        time_add_columns(table);
    }
    FOREACH_COLUMN (column, ranking) {
        if (ranking_shows(ranking, column)) {
            ColumnKind kind = column->field <= FIELD_FUNCTION ? COLUMN_TEXT : COLUMN_NUMBER;
            table_add_column(table, column->key, column->title,
                             column->showing == AS_PATH ? COLUMN_PATH : kind);
            if (column->showing == IF_ROOM) {
                table_mark_optional(table);
            }
            g_ptr_array_add(columns, (gpointer)column);
        }
    }
    return columns;
}

static void add_exits(Table *table, const Tb *tb)
{
    double percent = 100.0 / (double)MAX(tb->executions, 1);

    table_add_textf(table, "%.0f/%.0f/%.0f%%", percent * (double)tb->chained,
                    percent * (double)tb->lookup, percent * (double)tb->main_loop);
}

static void add_tb_field(Table *table, Field field, const Tb *tb)
{
    const Count counts[] = {tb->insns,   tb->guest_bytes, tb->host_bytes, tb->translations,
                            tb->chained, tb->lookup,      tb->main_loop};

    g_assert(field >= FIELD_TB_INSNS && field <= FIELD_TB_MAIN_LOOP);
    table_add_count(table, counts[field - FIELD_TB_INSNS]);
}

static void add_split_field(Table *table, Field field, const Group *group)
{
    const Split *split = group->split;

    if (!split) {
        table_add_empty(table);
    } else if (field <= FIELD_LAST_PHASE_SHARE) {
        table_add_percent(table, split->phases[field - FIELD_PHASE_SHARE], group->cost[0]);
    } else if (field <= FIELD_LAST_PHASE) {
        table_add_count(table, split->phases[field - FIELD_PHASE]);
    } else {
        table_add_count(
            table, split->privileges[field == FIELD_KERNEL ? PRIVILEGE_KERNEL : PRIVILEGE_USER]);
    }
}

static void add_field(Table *table, const Ranking *ranking, const KeyColumn *column,
                      const Group *group)
{
    const Profile *profile = ranking->grouping->profile;
    guint event = ranking->events[0];
    int gi_event = profile_event(profile, "Gi");
    Count gi = gi_event < 0 ? 0 : group->cost[gi_event];

    Sampling sampling = sampling_in(profile, event);

    switch (column->field) {
    case FIELD_SELF:
        return table_add_cost(table, sampling, group->self[event]);
    case FIELD_INCLUSIVE:
        return table_add_cost(table, sampling, group->inclusive[event]);
    case FIELD_INCLUSIVE_PERCENT:
        return table_add_cost_share(table, sampling, group->inclusive[event],
                                    ranking->grouping->totals[event]);
    case FIELD_CALLED:
        return table_add_cost(table, sampling, group->inclusive[event] - group->self[event]);
    case FIELD_CALLS:
        return group->calls ? table_add_count(table, group->calls) : table_add_empty(table);
    case FIELD_PER_CALL:
        return table_add_ratio(table, group->cost[event], group->calls);
    case FIELD_TRANSLATION:
        return table_add_count(table, group->translation_ir);
    case FIELD_TBS:
        return table_add_count(table, group->translated_tbs);
    case FIELD_GI:
        return table_add_count(table, gi);
    case FIELD_PER_GI:
        return table_add_ratio(table, group->cost[event], gi);
    case FIELD_JIT_PERCENT:
        return table_add_percent(table, group->cost[event], profile_jit_ir(profile));
    case FIELD_OPS_PER_CALL:
        return table_add_ratio(table, group->ops.executions, group->calls);
    case FIELD_LOADS:
        return table_add_count(table, group->ops.ir[ROLE_LOAD_STATE]);
    case FIELD_STORES:
        return table_add_count(table, group->ops.ir[ROLE_STORE_STATE]);
    case FIELD_ROLE:
        return table_add_text(table, op_counts_main_role(&group->ops));
    case FIELD_NAME:
        return table_add_text(table, group->name);
    case FIELD_WHERE:
        return table_add_text(table, group->where);
    case FIELD_EXITS:
        return add_exits(table, group->tb);
    case FIELD_HOME:
        return table_add_text(table, group_home(group));
    case FIELD_OBJECT:
        return table_add_text(table, group->function->object);
    case FIELD_FUNCTION:
        return table_add_text(table, group->function ? group->function->name : NULL);
    case FIELD_PART ... FIELD_LAST_PART:
        return table_add_text(table, group->values[column->field - FIELD_PART]);
    case FIELD_MEMBERS:
        return table_add_count(table, group->members);
    case FIELD_START:
        return group->start || ranking->grouping->key->is_in_order
                   ? table_add_count(table, group->start)
                   : table_add_empty(table);
    case FIELD_UNTIL:
        return table_add_count(table, group->end);
    case FIELD_ROOT:
        return table_add_text(table, group->root);
    case FIELD_PHASE_SHARE ... FIELD_USER:
        return add_split_field(table, column->field, group);
    case FIELD_REFILLS:
        return table_add_count(table, group->refills);
    case FIELD_REFILL_IR:
        return table_add_count(table, group->refill_ir);
    case FIELD_PROGRAM:
        return table_add_text(table, group->process->program);
    case FIELD_ORIGIN:
        return table_add_text(table, group->process->origin);
    case FIELD_ARGUMENTS:
        return table_add_text(table, group->process->arguments);
    default:
        return add_tb_field(table, column->field, group->tb);
    }
}

static void add_costs(Table *table, const Ranking *ranking, const Count *costs, const char *name)
{
    const Profile *profile = ranking->grouping->profile;
    const Count *totals = ranking->grouping->totals;
    guint first = ranking->events[0];
    int time = ranking_time(ranking);

    table_add_cost_share(table, sampling_in(profile, first), costs[first], totals[first]);
    for (guint i = 0; i < ranking->n_events; i++) {
        table_add_cost(table, sampling_in(profile, ranking->events[i]), costs[ranking->events[i]]);
    }
    if (time >= 0) {
        time_add_cells(table, profile,
                       (TimeRow){costs[first], costs[time],
                                 strstr(name, part_titles[PART_ENTRY]) ||
                                     strstr(name, part_titles[PART_EXIT])},
                       (TimeRow){totals[first], totals[time], FALSE});
    }
}

static void add_row(Table *table, const Ranking *ranking, const GPtrArray *columns, guint rank,
                    const Group *group)
{
    table_add_count(table, rank);
    add_costs(table, ranking, group->cost, group->name);
    FOREACH (const KeyColumn, column, columns) {
        add_field(table, ranking, column, group);
    }
}

static void add_total(Table *table, const Ranking *ranking, const Count *costs, const char *label)
{
    table_add_empty(table);
    add_costs(table, ranking, costs, "");
    FOREACH_COLUMN (column, ranking) {
        if (column->field == FIELD_JIT_PERCENT) {
            table_add_percent(table, costs[ranking->events[0]],
                              profile_jit_ir(ranking->grouping->profile));
        } else if (ranking_shows(ranking, column)) {
            table_add_text(table, column->field <= FIELD_PART ? label : NULL);
        }
    }
    table_end_row(table);
}

static gboolean deserves_row(const Ranking *ranking, const Group *group)
{
    const Key *key = ranking->grouping->key;
    guint event = ranking->events[0];
    int time = ranking_time(ranking);
    gboolean has_cost =
        group->cost[event] > 0 || group->cost[0] > 0 || (time >= 0 && group->cost[time] > 0) ||
        (ranking->with_inclusive && group->inclusive[event] > 0) ||
        (key->needs == DIM_OP && !key->parts[0] && group->inclusive[event] > 0) ||
        (key->calls_title && key->counts != COUNTS_FUNCTION_CALLS && group->calls > 0) ||
        key->shows_empty;

    return has_cost && !g_str_equal(group->name, NAME_ROOT) &&
           filter_passes(ranking->filter, group);
}

typedef struct Ranked {
    const Group *group;
    const Cell *cell; /* what it is sorted by */
} Ranked;

/* Numbers from the largest, text from A, and empty cells last. */
static int compare_cells(const Cell *a, const Cell *b)
{
    if (a->kind == CELL_EMPTY || b->kind == CELL_EMPTY) {
        return (a->kind == CELL_EMPTY) - (b->kind == CELL_EMPTY);
    }
    if (a->kind == CELL_TEXT) {
        return strcmp(a->text, b->text);
    }
    int order = count_order(b->integer, a->integer);
    return order ? order : (b->real > a->real) - (b->real < a->real);
}

static int compare_rows(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Ranked *a = a_pointer;
    const Ranked *b = b_pointer;
    int order = compare_cells(a->cell, b->cell);

    return order ? order : strcmp(a->group->key, b->group->key);
}

/* By the very cells that the table would show. */
static void sort_rows(GArray *rows, const Ranking *ranking)
{
    g_autoptr(Table) cells = table_new();

    table_add_keys(cells, "order");
    FOREACH_ITEM (const Ranked, row, rows) {
        if (ranking->order->field == FIELD_EXITS) {
            table_add_ratio(cells, row->group->tb->chained, row->group->tb->executions);
        } else {
            add_field(cells, ranking, ranking->order, row->group);
        }
    }
    for (guint i = 0; i < rows->len; i++) {
        g_array_index(rows, Ranked, i).cell = table_cell(cells, i, 0);
    }
    g_array_sort(rows, compare_rows);
}

static GArray *choose_rows(const Ranking *ranking)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Ranked));

    FOREACH (const Group, group, ranking->grouping->groups) {
        if (deserves_row(ranking, group)) {
            g_array_append_vals(rows, &(Ranked){group, NULL}, 1);
        }
    }
    if (ranking->order) {
        sort_rows(rows, ranking);
    }
    return rows;
}

Table *ranking_to_table(const Ranking *ranking, Count *kept)
{
    const Profile *profile = ranking->grouping->profile;
    g_autoptr(GArray) rows = choose_rows(ranking);
    Table *table = table_new();
    Count all[PROFILE_MAX_EVENTS] = {0};
    Count rest[PROFILE_MAX_EVENTS] = {0};
    guint n_rows = rows->len;
    guint n_shown = ranking->limit ? MIN(ranking->limit, n_rows) : n_rows;

    g_autoptr(GPtrArray) columns = add_columns(table, ranking);
    for (guint i = 0; i < n_rows; i++) {
        const Group *group = g_array_index(rows, Ranked, i).group;
        costs_add(all, group->cost, profile->n_events);
        if (i >= n_shown) {
            costs_add(rest, group->cost, profile->n_events);
            continue;
        }
        add_row(table, ranking, columns, i + 1, group);
        if (ranking->listed) {
            g_ptr_array_add(ranking->listed, (gpointer)group);
        }
    }

    table_begin_footer(table);
    if (n_rows > table_n_rows(table)) {
        g_autofree char *count = count_to_text(n_rows - table_n_rows(table));
        g_autofree char *label = g_strdup_printf("(%s more)", count);
        add_total(table, ranking, rest, label);
    }
    add_total(table, ranking, all, filter_is_set(ranking->filter) ? "total kept" : "total");
    *kept = all[ranking->events[0]];
    return table;
}

void selection_label_write(const Profile *profile, Format format, FILE *out)
{
    if (profile_selects_only_a_phase(profile)) {
        write_prose(format, out, "Only the phase %s counts.", profile->only_phase);
    } else if (profile->selection) {
        write_prose(format, out, "Only the cost that %s selects is counted.", profile->selection);
    }
}

void selection_label_add(const Profile *profile, json_t *document)
{
    if (profile->only_phase) {
        json_object_set_new(document, "phase", json_string(profile->only_phase));
    }
    if (profile->selection) {
        json_object_set_new(document, "selection", json_string(profile->selection));
    }
}
