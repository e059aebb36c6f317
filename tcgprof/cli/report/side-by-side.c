/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/side-by-side.h"

#include "base/text.h"

typedef struct Sides {
    Table *table;
    const Comparison *comparison;
    const Key *key;
    const char *event;
} Sides;

static Count total_of(const Change *change, guint n_profiles)
{
    Count total = 0;

    for (guint i = 0; i < n_profiles; i++) {
        total = count_sum(total, change->cost[i]);
    }
    return total;
}

static int compare_totals(gconstpointer first, gconstpointer second, gpointer n_profiles)
{
    const Change *a = *(Change *const *)first;
    const Change *b = *(Change *const *)second;
    int order = count_order(total_of(b, *(guint *)n_profiles), total_of(a, *(guint *)n_profiles));

    return order ? order : strcmp(a->key, b->key);
}

static void add_name_columns(const Sides *sides)
{
    for (const KeyColumn *column = sides->key->columns; column->field; column++) {
        if (column_is_part(column)) {
            table_add_column(sides->table, column->key, column->title,
                             column->showing == AS_PATH ? COLUMN_PATH : COLUMN_TEXT);
        }
    }
}

static void add_names(const Sides *sides, const Change *change)
{
    for (guint i = 0; sides->key->parts[i]; i++) {
        table_add_text(sides->table, change->group->values[i]);
    }
}

/* A row of guest code has guest instructions of its own. Any other serves all of the profile's. */
static Count gi_of(const Sides *sides, const Change *change, guint side)
{
    const Grouping *grouping = sides->comparison->groupings->pdata[side];
    const Group *group = g_hash_table_lookup(grouping->by_key, change->key);
    int gi = profile_event(grouping->profile, "Gi");
    guint own = DIM_GUEST | DIM_GUEST_ADDRESS | DIM_INSN | DIM_PROGRAM | DIM_PROCESS | DIM_THREAD;

    if (gi < 0 || !sides->key->needs || sides->key->needs & ~own) {
        return profile_total(grouping->profile, "Gi");
    }
    return group ? group->cost[gi] : 0;
}

static const Profile *profile_of(const Sides *sides, guint side)
{
    return ((const Grouping *)sides->comparison->groupings->pdata[side])->profile;
}

static void add_row_for_each(const Sides *sides, const Change *change)
{
    for (guint side = 0; side < sides->comparison->n_profiles; side++) {
        add_names(sides, change);
        table_add_text(sides->table, profile_of(sides, side)->path);
        table_add_percent(sides->table, change->cost[side],
                          profile_total(profile_of(sides, side), sides->event));
        table_add_count(sides->table, change->cost[side]);
        table_add_count(sides->table, gi_of(sides, change, side));
        table_add_ratio(sides->table, change->cost[side], gi_of(sides, change, side));
    }
}

static void add_wide_row(const Sides *sides, const Change *change)
{
    for (guint side = 0; side < sides->comparison->n_profiles; side++) {
        table_add_count(sides->table, change->cost[side]);
        table_add_ratio(sides->table, change->cost[side], gi_of(sides, change, side));
    }
    add_names(sides, change);
}

static void add_columns(const Sides *sides, gboolean is_wide)
{
    for (guint side = 0; is_wide && side < sides->comparison->n_profiles; side++) {
        table_add_column(sides->table, NULL, profile_of(sides, side)->path, COLUMN_NUMBER);
        table_add_column(sides->table, NULL, "per Gi", COLUMN_NUMBER);
    }
    add_name_columns(sides);
    if (!is_wide) {
        table_add_keys(sides->table, KEY_PROFILE " percent");
        table_add_keys(sides->table, sides->event);
        table_add_keys(sides->table, g_str_equal(sides->event, "Gi") ? "all_Gi ratio" : "Gi ratio");
    }
}

Table *side_by_side_table(Comparison *comparison, const char *event, const Filter *filter,
                          guint limit, Format format)
{
    Sides sides = {table_new(), comparison,
                   ((const Grouping *)comparison->groupings->pdata[0])->key, event};
    gboolean is_wide = format_is_for_people(format) && sides.key->parts[0];
    guint n_rows = 0;

    g_assert(sides.key->rules == &joined_rules);
    add_columns(&sides, is_wide);
    for (guint i = 0; !sides.key->parts[0] && i < sides.table->columns->len; i++) {
        static const char *const titles[] = {KEY_PROFILE, NULL, "", "Gi", "per Gi"};
        g_array_index(sides.table->columns, Column, i).title =
            titles[i] && !*titles[i] ? event : titles[i];
    }
    g_ptr_array_sort_with_data(comparison->changes, compare_totals, &comparison->n_profiles);
    FOREACH (const Change, change, comparison->changes) {
        if (total_of(change, comparison->n_profiles) > 0 && filter_passes(filter, change->group) &&
            (++n_rows <= limit || limit == 0)) {
            (is_wide ? add_wide_row : add_row_for_each)(&sides, change);
        }
    }
    if (is_wide && n_rows > table_n_rows(sides.table)) {
        g_autofree char *count = count_to_text(n_rows - limit);
        table_begin_footer(sides.table);
        table_add_empties(sides.table, 2 * comparison->n_profiles);
        table_add_textf(sides.table, "(%s more)", count);
        table_end_row(sides.table);
    }
    return sides.table;
}
