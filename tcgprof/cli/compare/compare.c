/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/compare.h"

#include <string.h>

#include "base/parallel.h"
#include "format/events.h"
#include "names/names.h"

/* Offsets name the same code only in the same build. */
static GroupFlags flags_for(Profile *const *profiles, guint n_profiles)
{
    GroupFlags flags = GROUP_PORTABLE;

    for (guint i = 0; i < n_profiles; i++) {
        flags |= profiles_share_build(profiles[0], profiles[i]) ? 0 : GROUP_FOLD_UNNAMED;
        flags |= profiles[i]->ops_lack ? GROUP_STATE_OFFSETS : 0;
    }
    return flags;
}

static Change *find_change(Comparison *comparison, GHashTable *by_key, const char *key)
{
    Change *change = g_hash_table_lookup(by_key, key);
    gsize n_profiles = comparison->n_profiles;

    if (!change) {
        change = arena_alloc(&comparison->arena, sizeof(*change) + 3 * n_profiles * sizeof(Count));
        change->key = change->name = key;
        change->where = "";
        change->cost = (Count *)(change + 1);
        change->calls = change->cost + n_profiles;
        change->time = change->calls + n_profiles;
        g_ptr_array_add(comparison->changes, change);
        g_hash_table_insert(by_key, (gpointer)key, change);
    }
    return change;
}

static void add_grouping(Comparison *comparison, GHashTable *by_key, guint column, int event)
{
    const Grouping *grouping = comparison->groupings->pdata[column];

    int time = profile_event(grouping->profile, EVENT_TIME);

    FOREACH (const Group, group, grouping->groups) {
        Change *change = find_change(comparison, by_key, group->key);
        change->name = group->name;
        change->where = group->where;
        change->group = group;
        change->match = group->match ? group->match : change->match;
        change->cost[column] = group->cost[event];
        change->calls[column] = group->calls;
        change->time[column] = time < 0 ? 0 : group->cost[time];
    }
}

Count change_first_cost(const Change *change, guint n_profiles)
{
    guint first = 0;

    while (first + 1 < n_profiles && !change_is_known(change, first)) {
        first++;
    }
    return change->cost[first];
}

void change_measure(Change *change, guint n_profiles)
{
    Count first = change_first_cost(change, n_profiles);
    Count least = first, most = first;

    for (guint i = 0; i < n_profiles; i++) {
        if (change_is_known(change, i)) {
            least = MIN(least, change->cost[i]);
            most = MAX(most, change->cost[i]);
            change->delta = (gint64)change->cost[i] - (gint64)first;
        }
    }
    change->spread = most - least;
}

static int compare_changes(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Change *a = *(Change *const *)a_pointer;
    const Change *b = *(Change *const *)b_pointer;
    int order = a->is_incomparable - b->is_incomparable;

    order = order ? order : count_order(b->spread, a->spread);

    return order ? order : strcmp(a->key, b->key);
}

static Comparison *new_empty(guint n_profiles)
{
    Comparison *comparison = g_new0(Comparison, 1);

    comparison->n_profiles = n_profiles;
    comparison->changes = g_ptr_array_new();
    comparison->groupings = g_ptr_array_new_with_free_func((GDestroyNotify)grouping_free);
    return comparison;
}

static void rank_changes(Comparison *comparison)
{
    FOREACH (Change, change, comparison->changes) {
        change_measure(change, comparison->n_profiles);
    }
    g_ptr_array_sort(comparison->changes, compare_changes);
}

static void mark_unknown(Comparison *comparison, GHashTable *by_key)
{
    Change *nameless = g_hash_table_lookup(by_key, NAME_UNNAMED_IN_PROGRAM);

    FOREACH (Change, change, comparison->changes) {
        if (!change->group->is_partial) {
            continue;
        }
        change->is_unknown =
            arena_alloc(&comparison->arena, comparison->n_profiles * sizeof(gboolean));
        for (guint i = 0; i < comparison->n_profiles; i++) {
            const Grouping *grouping = comparison->groupings->pdata[i];

            change->is_unknown[i] = matching_is_stripped(comparison->matching, grouping->profile) &&
                                    !g_hash_table_contains(grouping->by_key, change->key);
        }
        if (nameless) {
            nameless->is_incomparable = TRUE;
        }
    }
}

static void match_groupings(Comparison *comparison, const char *event)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < comparison->n_profiles; i++) {
        const Grouping *grouping = comparison->groupings->pdata[i];
        add_grouping(comparison, by_key, i, profile_event(grouping->profile, event));
    }
    mark_unknown(comparison, by_key);
    rank_changes(comparison);
}

typedef struct Column {
    const Profile *profile;
    const Key *by;
    const char *event;
    GroupFlags flags;
    const Matching *matching;
    Grouping *grouping; /* or NULL, with an error */
    GError *error;
} Column;

static void group_column(guint index, gpointer columns)
{
    Column *column = (Column *)columns + index;

    column->grouping = grouping_new_matched(column->profile, column->by, column->flags,
                                            column->matching, &column->error);
    if (column->grouping &&
        grouping_require_event(column->grouping, column->event, &column->error) < 0) {
        g_clear_pointer(&column->grouping, grouping_free);
    }
}

Comparison *comparison_new(Profile *const *profiles, guint n_profiles, const Key *by,
                           const char *event, GError **error)
{
    g_autoptr(Comparison) comparison = new_empty(n_profiles);
    g_autofree Column *columns = g_new(Column, n_profiles);
    GroupFlags flags = flags_for(profiles, n_profiles);
    gboolean has_failed = FALSE;

    if (key_needs_matching(by)) {
        comparison->matching = matching_new(profiles, n_profiles);
    }
    for (guint i = 0; i < n_profiles; i++) {
        columns[i] = (Column){profiles[i], by, event, flags, comparison->matching, NULL, NULL};
    }
    parallel_for(n_profiles, group_column, columns);
    for (guint i = 0; i < n_profiles; i++) {
        if (columns[i].grouping) {
            g_ptr_array_add(comparison->groupings, columns[i].grouping);
        } else {
            g_propagate_error(has_failed ? NULL : error, columns[i].error);
            has_failed = TRUE;
        }
    }
    if (has_failed) {
        return NULL;
    }
    match_groupings(comparison, event);
    return g_steal_pointer(&comparison);
}

Comparison *comparison_new_shares(const Comparison *rows, const char *key, const char *event)
{
    Comparison *comparison = new_empty(rows->n_profiles);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < rows->n_profiles; i++) {
        const Grouping *grouping = rows->groupings->pdata[i];
        const Group *group = g_hash_table_lookup(grouping->by_key, key);
        for (guint j = 0; group && group->shares && j < group->shares->len; j++) {
            const Share *share = group->shares->pdata[j];
            g_autofree char *name =
                portable_name(share->function ? share->function->name : "(no guest function)");
            Change *change = find_change(comparison, by_key, g_intern_string(name));
            change->where = share->function ? share->function->file : "";
            change->cost[i] =
                count_sum(change->cost[i], share->cost[profile_event(grouping->profile, event)]);
            change->calls[i] = count_sum(change->calls[i], share->calls);
        }
    }
    rank_changes(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_ptr_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->groupings);
    g_clear_pointer(&comparison->matching, matching_free);
    arena_clear(&comparison->arena);
    g_free(comparison);
}

gint64 change_from_calls(Count old_cost, Count old_calls, Count new_cost, Count new_calls)
{
    if (old_calls == 0) {
        return new_calls == 0 ? 0 : (gint64)new_cost - (gint64)old_cost;
    }
    unsigned __int128 expected =
        ((unsigned __int128)old_cost * new_calls + old_calls / 2) / old_calls;
    return (gint64)MIN(expected, COUNT_MAX) - (gint64)old_cost;
}
