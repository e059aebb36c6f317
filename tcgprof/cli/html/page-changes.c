/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The table of several runs by one key. It has only names and counts, since the reader chooses
 * which runs to compare, and page/tallies.js works out the columns of `diff`.
 */
#include "html/page-rows.h"

/* A name, a file, or an opcode's main helper. */
static gboolean is_text(const KeyColumn *column)
{
    return column->title && column->field <= FIELD_FUNCTION;
}

/* NULL for a kind of text that a comparison does not know. */
static const char *text_of(const Subject *subject, const Key *by, const Group *group, Field field)
{
    switch (field) {
    case FIELD_NAME:
        return group->name;
    case FIELD_PART ... FIELD_LAST_PART:
        return group->values[field - FIELD_PART];
    case FIELD_WHERE:
        return by->has_file ? group_home(group) : group->where;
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

static Table *list_texts(const Subject *subject, const Key *by, const GPtrArray *changes,
                         const GArray *indexes)
{
    Table *table = table_new();

    for (guint run = 0; run < subject->n_profiles; run++) {
        table_add_source_root(table, subject->profiles[run]->source_root);
    }
    for (const KeyColumn *column = by->columns; column->field; column++) {
        if (is_text(column)) {
            table_add_column(table, column->key, column->title,
                             column->showing == AS_PATH ? COLUMN_PATH : COLUMN_TEXT);
        }
    }
    FOREACH_ITEM (const guint, index, indexes) {
        const Change *change = changes->pdata[*index];

        for (const KeyColumn *column = by->columns; column->field; column++) {
            if (is_text(column)) {
                table_add_text(table, text_of(subject, by, change->group, column->field));
            }
        }
    }
    return table;
}

/* What rows can be sorted by: each run's cost, its step from the run before, and time's change. */
static Table *list_measures(const GPtrArray *changes, guint n_runs)
{
    Table *table = table_new();

    for (guint column = 0; column < 2 * n_runs; column++) {
        table_add_column(table, NULL, "", COLUMN_NUMBER);
    }
    FOREACH (const Change, change, changes) {
        table_add_delta(table, (gint64)change->time[n_runs - 1] - (gint64)change->time[0]);
        for (guint run = 0; run < n_runs; run++) {
            table_add_count(table, change->cost[run]);
        }
        for (guint run = 1; run < n_runs; run++) {
            table_add_delta(table, (gint64)change->cost[run] - (gint64)change->cost[run - 1]);
        }
    }
    return table;
}

/* The rows that moved keep the order of `diff`. The others follow, the costliest first. */
static int compare_unmoved(gconstpointer first, gconstpointer second)
{
    const Change *a = *(Change *const *)first;
    const Change *b = *(Change *const *)second;

    return a->spread || b->spread ? !a->spread - !b->spread : count_order(b->cost[0], a->cost[0]);
}

/* Returns the rows that cost anything, and adds them all up. */
static GPtrArray *list_changes(const Comparison *comparison, Count *costs, Count *times)
{
    GPtrArray *changes = g_ptr_array_new();

    FOREACH (Change, change, comparison->changes) {
        gboolean has_cost = FALSE;

        for (guint run = 0; run < comparison->n_profiles; run++) {
            has_cost |= change->cost[run] || change->time[run];
        }
        if (has_cost) {
            g_ptr_array_add(changes, change);
        }
        costs_add(costs, change->cost, comparison->n_profiles);
        costs_add(times, change->time, comparison->n_profiles);
    }
    g_ptr_array_sort(changes, compare_unmoved);
    return changes;
}

static void set_change(const Subject *subject, json_t *row, const Change *change, gboolean is_timed)
{
    page_set_counts(subject, row, change->cost, is_timed ? change->time : NULL);
    json_object_update_new(row, json_pack("{so so* so*}", "calls",
                                          page_per_run(subject, change->calls), "isInferred",
                                          change->match ? json_true() : NULL, "isIncomparable",
                                          change->is_incomparable ? json_true() : NULL));
    page_mark_unknown(subject, row, change);
}

void page_compare_runs(Answer *answer)
{
    const Subject *subject = answer->subject;
    const Key *by = answer->by;
    g_autoptr(Comparison) own = by == BY_FUNCTION
                                    ? NULL
                                    : comparison_new(subject->profiles, subject->n_profiles, by,
                                                     subject->spec.event, &answer->error);
    const Comparison *comparison = by == BY_FUNCTION ? subject->comparison : own;
    Count costs[STACKS_MAX_PROFILES] = {0}, times[STACKS_MAX_PROFILES] = {0};

    if (!comparison) {
        return;
    }
    gboolean is_timed = page_has_time(subject, comparison->groupings->pdata[0]);
    g_autoptr(GPtrArray) changes = list_changes(comparison, costs, times);
    g_autoptr(Table) measures = list_measures(changes, subject->n_profiles);
    g_autoptr(GArray) indexes = page_choose_rows(subject, measures);
    g_autoptr(Table) texts = list_texts(subject, by, changes, indexes);
    json_t *total = json_pack("{s[s]}", "cells", "total");

    answer->table = page_table_from(texts, by->name, NULL, NULL);
    for (guint i = 0; i < indexes->len; i++) {
        const Change *change = changes->pdata[g_array_index(indexes, guint, i)];

        set_change(subject, page_finish_row(answer, i, change->group), change, is_timed);
    }
    FOREACH (const Grouping, grouping, comparison->groupings) {
        page_add_warnings(answer->table, grouping);
    }
    page_set_counts(subject, total, costs, is_timed ? times : NULL);
    /* `diff` has no room to split a function's change, but says the same in its last sentence. */
    json_object_update_new(answer->table,
                           json_pack("{so so ss*}", "total", total, "omitted",
                                     json_count(changes->len - indexes->len), "callsTitle",
                                     by == BY_FUNCTION ? "calls" : by->calls_title));
}
