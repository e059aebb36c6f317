/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/change-table.h"

#include "format/events.h"
#include "names/names.h"

char *changes_label(guint profile, guint n_profiles)
{
    if (n_profiles == 2) {
        return g_strdup(profile == 0 ? "old" : "new");
    }
    return g_strdup_printf("[%u]", profile + 1);
}

static gint64 from_calls(const Changes *changes, const Change *change)
{
    guint last = changes->n_profiles - 1;

    return change_from_calls(change->cost[0], change->calls[0], change->cost[last],
                             change->calls[last]);
}

static void add_numbered_columns(Table *table, const char *key, guint count)
{
    for (guint i = 1; i <= count; i++) {
        g_autofree char *numbered = g_strdup_printf("%s_%u", key, i);
        table_add_column(table, numbered, NULL, COLUMN_NUMBER);
    }
}

static double per_unit(const Changes *changes, const Count *counts)
{
    return (double)((gint64)counts[1] - (gint64)counts[0]) / (double)changes->units;
}

static double unit_cost(const Changes *changes)
{
    return per_unit(changes, (Count[]){profile_total(changes->profiles[0], changes->event),
                                       profile_total(changes->profiles[1], changes->event)});
}

/* Beside `name`, the keys of a run and each of several keys have a column of their own. */
static gboolean names_row(const Key *key, const KeyColumn *column)
{
    return column_is_part(column) ||
           (column->field == FIELD_NAME &&
            key->needs & (DIM_PROGRAM | DIM_PROCESS | DIM_THREAD | DIM_TIMELINE));
}

Table *change_table_for_programs(const Changes *changes)
{
    guint n_profiles = changes->n_profiles;
    Table *table = table_new();

    table_add_keys(table, "section name where change percent from_calls from_cost_per_call");
    add_numbered_columns(table, "cost", n_profiles);
    add_numbered_columns(table, "calls", n_profiles);
    table_add_keys(table, changes->units ? "inferred per_unit calls_per_unit" : "inferred");
    if (changes->time.period) {
        table_add_keys(table, "time_change time_margin");
    }
    for (const KeyColumn *column = changes->key->columns; column->field; column++) {
        if (names_row(changes->key, column)) {
            table_add_keys(table, column->key);
        }
    }
    return table;
}

static void add_percent_change(Table *table, const Changes *changes, const Change *change)
{
    Count first = change_first_cost(change, changes->n_profiles);

    table_add_percent_change(table, change->is_incomparable ? 0 : first, first + change->delta);
}

/* `unknown` is the text for a cost that is not known. */
static void add_costs(Table *table, const Changes *changes, const Change *change,
                      const char *unknown)
{
    for (guint i = 0; i < changes->n_profiles; i++) {
        if (change_is_known(change, i)) {
            table_add_cost(table, changes->sampling, change->cost[i]);
        } else {
            table_add_text(table, unknown);
        }
    }
}

static void add_time_change(Table *table, const Changes *changes, const Change *change)
{
    Count old = change->time[0], new = change->time[changes->n_profiles - 1];

    if (old || new) {
        table_add_cost_change(table, changes->time, old, new);
    } else {
        table_add_empty(table);
    }
}

void change_table_add_data(const Changes *changes, const Key *section, const Change *change)
{
    Table *table = changes->data;

    table_add_text(table, section->name);
    table_add_text(table, change->name);
    table_add_text(table, change->where);
    table_add_delta(table, change->delta);
    add_percent_change(table, changes, change);
    if (section->calls_title) {
        table_add_delta(table, from_calls(changes, change));
        table_add_delta(table, change->delta - from_calls(changes, change));
    } else {
        table_add_empties(table, 2);
    }
    add_costs(table, changes, change, NULL);
    for (guint i = 0; change->calls && i < changes->n_profiles; i++) {
        table_add_count(table, change->calls[i]);
    }
    table_add_empties(table, change->calls ? 0 : changes->n_profiles);
    table_add_text(table, change->match ? "yes" : "no");
    if (changes->units) {
        table_add_number(table, per_unit(changes, change->cost));
    }
    if (changes->units && change->calls) {
        table_add_number(table, per_unit(changes, change->calls));
    }
    if (changes->time.period) {
        add_time_change(table, changes, change);
        table_add_count(
            table,
            (Count)sampling_margin(
                changes->time, count_sum(change->time[0], change->time[changes->n_profiles - 1])));
    }
    for (const KeyColumn *column = section->columns;
         section->name == changes->key->name && column->field; column++) {
        if (names_row(section, column)) {
            table_add_text(table, column_is_part(column)
                                      ? change->group->values[column->field - FIELD_PART]
                                      : change->name);
        }
    }
    table_end_row(table);
}

/* More than two profiles need the room for a cost each. */
static gboolean is_split(const Changes *changes, const Key *section)
{
    return section->calls_title && changes->n_profiles == 2 && !changes->sampling.period;
}

Table *change_table_for_people(const Changes *changes, const Key *section)
{
    Table *table = table_new();

    for (guint i = 0; i < changes->n_profiles; i++) {
        table_add_source_root(table, changes->profiles[i]->source_root);
    }
    table_add_column(table, NULL, changes->units ? "per unit" : "change", COLUMN_NUMBER);
    if (changes->time.period) {
        table_add_column(table, NULL, EVENT_TIME, COLUMN_NUMBER);
    }
    if (changes->units) {
        table_add_column(table, NULL, "%", COLUMN_NUMBER);
        table_add_column(table, NULL, section->calls_title, COLUMN_NUMBER);
        table_add_column(table, NULL, section->calls_title ? "cost of each" : NULL, COLUMN_NUMBER);
    } else if (is_split(changes, section)) {
        g_autofree char *more = g_strconcat("more ", section->calls_title, NULL);
        g_autofree char *costlier = g_strconcat("costlier ", section->calls_title, NULL);
        const char *const titles[] = {more, costlier, "cost of each", "%", section->calls_title};
        for (guint i = 0; i < G_N_ELEMENTS(titles); i++) {
            table_add_column(table, NULL, titles[i], COLUMN_NUMBER);
            table_mark_optional(table);
        }
    } else {
        table_add_column(table, NULL, "%", COLUMN_NUMBER);
        if (changes->n_profiles > 2) {
            table_add_column(table, NULL, "spread", COLUMN_NUMBER);
        }
        for (guint i = 0; i < changes->n_profiles; i++) {
            g_autofree char *label = changes_label(i, changes->n_profiles);
            table_add_column(table, NULL, label, COLUMN_NUMBER);
            /* A narrow terminal loses the middle of a series, and keeps its ends. */
            if (changes->n_profiles == 2 || (i > 0 && i + 1 < changes->n_profiles)) {
                table_mark_optional(table);
            }
        }
    }
    table_add_column(table, NULL, section->title, section->is_path ? COLUMN_PATH : COLUMN_TEXT);
    table_add_column(table, NULL, section->has_file ? "file" : NULL, COLUMN_PATH);
    return table;
}

static void add_percent(Table *table, const Changes *changes, const Change *change)
{
    Count sampled = count_sum(change->cost[0], change->cost[changes->n_profiles - 1]);

    if ((double)ABS(change->delta) < sampling_margin(changes->sampling, sampled)) {
        table_add_empty(table);
    } else if (change_first_cost(change, changes->n_profiles) == 0 && change->delta > 0) {
        table_add_text(table, "new");
    } else {
        add_percent_change(table, changes, change);
    }
}

static void add_cost_of_each(Table *table, const Change *change)
{
    char each[2][32] = {"-", "-"};

    for (guint i = 0; i < G_N_ELEMENTS(each); i++) {
        if (change->calls[i] > 0) {
            g_snprintf(each[i], sizeof(each[i]), "%.1f",
                       (double)change->cost[i] / (double)change->calls[i]);
        }
    }
    if (change->calls[0] > 0 || change->calls[1] > 0) {
        table_add_textf(table, "%s -> %s", each[0], each[1]);
    } else {
        table_add_empty(table);
    }
}

/* A matched function's offset is what `calls` and `annotate` know it by. */
static const char *home_of(const Change *change)
{
    const Function *function = change->group->function;

    return change->match && function_is_unnamed(function) ? function->name
                                                          : group_home(change->group);
}

static void add_delta(Table *table, const Changes *changes, gint64 delta)
{
    if (changes->units) {
        table_add_number(table, (double)delta / (double)changes->units);
    } else {
        table_add_delta(table, delta);
    }
}

/* The calls are those that the further units added, so start-up's do not blur their cost. */
static void add_unit_cells(Table *table, const Changes *changes, const Change *change)
{
    double cost = per_unit(changes, change->cost);
    double calls = change->calls ? per_unit(changes, change->calls) : 0;

    table_add_textf(table, "%.2f%%", 100 * cost / unit_cost(changes));
    table_add_number(table, calls);
    if (calls > 0) {
        table_add_number(table, cost / calls);
    } else {
        table_add_empty(table);
    }
}

void change_table_add_row(Table *table, const Changes *changes, const Key *section,
                          const Change *change)
{
    if (changes->sampling.period && !changes->units) {
        table_add_cost_change(table, changes->sampling, change->cost[0],
                              change->cost[changes->n_profiles - 1]);
    } else {
        add_delta(table, changes, change->delta);
    }
    if (changes->time.period) {
        add_time_change(table, changes, change);
    }
    if (changes->units) {
        add_unit_cells(table, changes, change);
    } else if (is_split(changes, section)) {
        table_add_delta(table, from_calls(changes, change));
        table_add_delta(table, change->delta - from_calls(changes, change));
        add_cost_of_each(table, change);
        add_percent(table, changes, change);
        table_add_count(table, change->calls[1]);
    } else {
        add_percent(table, changes, change);
        if (changes->n_profiles > 2) {
            table_add_cost(table, changes->sampling, change->spread);
        }
        add_costs(table, changes, change, "?");
    }
    table_add_textf(table, "%s%s", change->name, change->match ? INFERRED_MARK : "");
    table_add_text(table, change->group ? home_of(change) : NULL);
}

void change_table_add_rest(Table *table, const Changes *changes, guint n_rows, gint64 delta)
{
    guint name_column = table->columns->len - 2;
    g_autofree char *count = count_to_text(n_rows);

    table_begin_footer(table);
    if (changes->sampling.period) {
        table_add_empty(table);
    } else {
        add_delta(table, changes, delta);
    }
    table_add_empties(table, name_column - 1);
    table_add_textf(table, "(%s more)", count);
    table_end_row(table);
}
