/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis/compare.h"

#include <string.h>

#include "base/text.h"

/* Offsets name the same code only in the same build. */
static GroupFlags flags_for(Profile *const *profiles, guint n_profiles)
{
    const char *build = profile_setting(profiles[0], "program");

    for (guint i = 1; i < n_profiles; i++) {
        if (g_strcmp0(build, profile_setting(profiles[i], "program")) != 0) {
            return GROUP_PORTABLE | GROUP_FOLD_UNNAMED;
        }
    }
    return GROUP_PORTABLE;
}

static void add_grouping(Comparison *comparison, GHashTable *by_key, guint column, int event)
{
    const Grouping *grouping = comparison->groupings->pdata[column];
    gsize n_profiles = comparison->n_profiles;

    FOREACH (const Group, group, grouping->groups) {
        Change *change = g_hash_table_lookup(by_key, group->key);
        if (!change) {
            change = g_malloc0(sizeof(*change) + 2 * n_profiles * sizeof(Count));
            change->key = group->key;
            change->cost = (Count *)(change + 1);
            change->calls = change->cost + n_profiles;
            g_ptr_array_add(comparison->changes, change);
            g_hash_table_insert(by_key, (gpointer)change->key, change);
        }
        change->name = group->name;
        change->where = group->where;
        change->group = group;
        change->cost[column] = group->cost[event];
        change->calls[column] = group->calls;
    }
}

void change_measure(Change *change, guint n_profiles)
{
    Count least = COUNT_MAX;
    Count most = 0;

    for (guint i = 0; i < n_profiles; i++) {
        least = MIN(least, change->cost[i]);
        most = MAX(most, change->cost[i]);
    }
    change->spread = most - least;
    change->delta = (gint64)change->cost[n_profiles - 1] - (gint64)change->cost[0];
}

static int compare_changes(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Change *a = *(Change *const *)a_pointer;
    const Change *b = *(Change *const *)b_pointer;
    int order = count_order(b->spread, a->spread);

    return order ? order : strcmp(a->key, b->key);
}

static Comparison *new_empty(guint n_profiles)
{
    Comparison *comparison = g_new(Comparison, 1);

    comparison->n_profiles = n_profiles;
    comparison->changes = g_ptr_array_new_with_free_func(g_free);
    comparison->groupings = g_ptr_array_new_with_free_func((GDestroyNotify)grouping_free);
    return comparison;
}

/* Whether a build that lacks this function's name may have it among its code without symbols. */
static gboolean may_be_unnamed(const Comparison *comparison, const Change *change,
                               const Change *unnamed)
{
    const Function *function = change->group->function;
    gboolean is_in_program = FALSE, is_hidden = FALSE;

    for (guint i = 0; i < comparison->n_profiles; i++) {
        const Grouping *grouping = comparison->groupings->pdata[i];
        const Group *group = g_hash_table_lookup(grouping->by_key, unnamed->key);
        /* Even with symbols a program has a few stubs without. */
        gboolean is_stripped = group && group->cost[0] > grouping->profile->totals[0] / 100;
        is_in_program |= function->object == grouping->profile->program_object;
        is_hidden |= is_stripped && !g_hash_table_contains(grouping->by_key, change->key);
    }
    return is_in_program && is_hidden && !function->is_helper;
}

/* Stripped builds export different symbols, and a name that only one has is not a change. */
static void fold_unmatched(Comparison *comparison, Change *unnamed)
{
    for (guint i = comparison->changes->len; i-- > 0;) {
        const Change *change = comparison->changes->pdata[i];
        if (change != unnamed && may_be_unnamed(comparison, change, unnamed)) {
            costs_add(unnamed->cost, change->cost, comparison->n_profiles);
            costs_add(unnamed->calls, change->calls, comparison->n_profiles);
            g_ptr_array_remove_index_fast(comparison->changes, i);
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
    const Grouping *first = comparison->groupings->pdata[0];
    Change *unnamed = g_hash_table_lookup(by_key, NAME_UNNAMED_IN_PROGRAM);
    if (unnamed && (first->by == BY_FUNCTION || first->by == BY_FILE_FUNCTION)) {
        fold_unmatched(comparison, unnamed);
    }
    for (guint i = 0; i < comparison->changes->len; i++) {
        change_measure(comparison->changes->pdata[i], comparison->n_profiles);
    }
    g_ptr_array_sort(comparison->changes, compare_changes);
}

Comparison *comparison_new(Profile *const *profiles, guint n_profiles, GroupBy by,
                           const char *event, GError **error)
{
    g_autoptr(Comparison) comparison = new_empty(n_profiles);
    GroupFlags flags = flags_for(profiles, n_profiles);

    for (guint i = 0; i < n_profiles; i++) {
        int index = group_by_require_event(profiles[i], by, event, error);
        Grouping *grouping = index < 0 ? NULL : grouping_new(profiles[i], by, flags, error);
        if (!grouping) {
            return NULL;
        }
        g_ptr_array_add(comparison->groupings, grouping);
    }
    match_groupings(comparison, event);
    return g_steal_pointer(&comparison);
}

Comparison *comparison_new_payers(Profile *const *profiles, guint n_profiles,
                                  const char *helper_key, const char *event)
{
    Comparison *comparison = new_empty(n_profiles);
    GroupFlags flags = flags_for(profiles, n_profiles);

    for (guint i = 0; i < n_profiles; i++) {
        g_ptr_array_add(comparison->groupings, grouping_new_payers(profiles[i], flags, helper_key));
    }
    match_groupings(comparison, event);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    g_ptr_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->groupings);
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

static void add_difference(GPtrArray *differences, const char *what, const char *old,
                           const char *new)
{
    if (g_strcmp0(old, new) != 0) {
        g_ptr_array_add(differences, g_strdup_printf("%s: '%s' against '%s'", what,
                                                     old ? old : "unknown", new ? new : "unknown"));
    }
}

static const char *arguments_of(const Profile *profile)
{
    const char *space = strchr(profile->command, ' ');

    return space ? space + 1 : "";
}

static void add_changed_guests(GPtrArray *differences, const Profile *old, const Profile *new)
{
    FOREACH_ITEM (const GuestFile, was, old->guest_files) {
        const char *name = text_basename(was->path);
        gboolean has_name = FALSE, has_code = FALSE;
        FOREACH_ITEM (const GuestFile, is, new->guest_files) {
            has_name |= g_str_equal(name, text_basename(is->path));
            has_code |= is->digest == was->digest;
        }
        if (has_name && !has_code) {
            g_ptr_array_add(differences, g_strdup_printf("the guest's %s has other code", name));
        }
    }
}

GPtrArray *setup_differences(const Profile *old, const Profile *new)
{
    static const struct {
        const char *key;
        const char *what;
    } settings[] = {
        {"tool", "tcgprof's build differs"},
        {"valgrind", "Valgrind differs"},
        {"libc", "the host's libc differs"},
        {"cpu", "the CPU's features differ"},
        {"options", "the tool's options differ"},
        {"path-lengths", "the lengths of the paths differ"},
        {"streams", "the standard streams are of other kinds"},
        {"environment", "the environment's digest differs"},
    };
    GPtrArray *differences = g_ptr_array_new_with_free_func(g_free);

    add_difference(differences, "the arguments differ", arguments_of(old), arguments_of(new));
    if (old->format == 0 || new->format == 0) {
        add_difference(differences, "the profiler differs", old->creator, new->creator);
        return differences;
    }
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
        add_difference(differences, settings[i].what, profile_setting(old, settings[i].key),
                       profile_setting(new, settings[i].key));
    }
    add_changed_guests(differences, old, new);
    return differences;
}
