/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/group.h"

#include <string.h>

#include "names/names.h"
#include "base/error.h"
#include "base/text.h"
#include "base/tuple-table.h"

int group_by_require_event(const Profile *profile, GroupBy by, const char *event, GError **error)
{
    int index = profile_require_event(profile, event, error);

    if (index >= 0 && group_keys[by].is_ir_only && !g_str_equal(event, "Ir")) {
        fail(error, "only Ir is recorded by %s; --sort=calls ranks by how often",
             group_keys[by].name);
        return -1;
    }
    return index;
}

Group *grouping_add(Grouping *grouping, const char *key, const char *name, const char *where)
{
    Group *group = g_hash_table_lookup(grouping->by_key, key);
    gsize n_events = grouping->profile->n_events;

    if (!group) {
        group = arena_alloc(&grouping->arena, sizeof(*group) + 3 * n_events * sizeof(Count));
        group->key = g_string_chunk_insert(grouping->strings, key);
        group->name = g_string_chunk_insert(grouping->strings, name);
        group->where = g_string_chunk_insert_const(grouping->strings, where);
        group->cost = (Count *)(group + 1);
        group->self = group->cost + n_events;
        group->inclusive = group->self + n_events;
        g_ptr_array_add(grouping->groups, group);
        g_hash_table_insert(grouping->by_key, (gpointer)group->key, group);
    }
    return group;
}

/* Two builds of QEMU may have any two names. */
static const char *portable_path(const Grouping *grouping, const char *path)
{
    return path == grouping->profile->program_object ? "(program)" : text_basename(path);
}

/*
 * A portable key has no file of the function's own, which a stripped build would lack, and which
 * changes when code is moved. Names and paths hold no tabs.
 */
static Group *find_function(Grouping *grouping, const Function *function, const char *file)
{
    const char *where = file ? file : function->file;
    const Match *match = matching_find(grouping->matching, function);
    gboolean is_hidden = matching_hides(grouping->matching, function);
    g_autofree char *name = NULL;
    g_autofree char *key = NULL;

    if (match) {
        name = g_strdup(match->name);
        key = g_strdup(name);
    } else if (is_hidden ||
               ((grouping->flags & GROUP_FOLD_UNNAMED) && function_is_unnamed(function))) {
        name = is_hidden || function->object == grouping->profile->program_object
                   ? g_strdup(NAME_UNNAMED_IN_PROGRAM)
                   : g_strdup_printf("(no symbol, in %s)", text_basename(function->object));
        key = g_strdup(name);
        where = is_hidden ? NAME_UNKNOWN : where;
    } else if (grouping->flags & GROUP_PORTABLE) {
        name = portable_name(function->name);
        key = file ? g_strconcat(name, "\t", text_basename(file), NULL) : g_strdup(name);
    } else {
        name = g_strdup(function->name);
        key = g_strconcat(name, "\t", where, "\t", file ? "" : function->object, NULL);
    }
    Group *group = grouping_add(grouping, key, name, where);
    group->function = group->function ? group->function : function;
    group->match = match ? match : group->match;
    return group;
}

Group *grouping_add_function(Grouping *grouping, const Function *function, const char *file)
{
    if (file) {
        return find_function(grouping, function, file);
    }
    if (!grouping->by_function) {
        grouping->by_function =
            arena_alloc(&grouping->arena, grouping->profile->functions->len * sizeof(Group *));
    }
    Group **known = &grouping->by_function[function->index];
    return *known = *known ? *known : find_function(grouping, function, NULL);
}

Group *grouping_add_file(Grouping *grouping, const char *path)
{
    const char *key = grouping->flags & GROUP_PORTABLE ? portable_path(grouping, path) : path;

    return grouping_add(grouping, key, path, "");
}

void group_add_self(const Grouping *grouping, Group *group, const Count *self,
                    const Count *inclusive)
{
    guint n_events = grouping->profile->n_events;

    costs_add(group->cost, self, n_events);
    costs_add(group->self, self, n_events);
    costs_add(group->inclusive, inclusive, n_events);
}

void group_add_share(Grouping *grouping, Group *group, const Function *function, Count cost,
                     Count calls)
{
    const Tuple *key = TUPLE(group, function, 0);
    Share *share = g_hash_table_lookup(grouping->shares, key);
    const Share *leader = group->leader;

    if (!share) {
        share = arena_alloc(&grouping->arena, sizeof(*share));
        share->function = function;
        tuple_table_insert_in(&grouping->arena, grouping->shares, key, share);
        group->shares = group->shares ? group->shares : g_ptr_array_new();
        g_ptr_array_add(group->shares, share);
    }
    share->cost = count_sum(share->cost, cost);
    share->calls = count_sum(share->calls, calls);
    if (!leader || share->cost > leader->cost ||
        (share->cost == leader->cost && share->calls > leader->calls)) {
        group->leader = share;
    }
    group->function = group->leader->function;
}

static void group_clear(gpointer data)
{
    g_clear_pointer(&((Group *)data)->shares, g_ptr_array_unref);
}

static Grouping *new_empty(const Profile *profile, GroupBy by, GroupFlags flags)
{
    Grouping *grouping = g_new(Grouping, 1);

    *grouping = (Grouping){
        .profile = profile,
        .by = by,
        .flags = flags,
        .groups = g_ptr_array_new_with_free_func(group_clear),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .by_key = g_hash_table_new(g_str_hash, g_str_equal),
        .shares = tuple_table_new_borrowing(),
        .strings = g_string_chunk_new((gsize)64 * 1024),
    };
    return grouping;
}

Grouping *grouping_new(const Profile *profile, GroupBy by, GroupFlags flags, GError **error)
{
    return grouping_new_matched(profile, by, flags, NULL, error);
}

/* The keys that need an option read the guest's files, through libdw, which is for one thread. */
static gboolean apply_rule(Grouping *grouping, GError **error)
{
    static GRecMutex files;
    const GroupKey *key = &group_keys[grouping->by];
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker =
        key->tool_option ? g_rec_mutex_locker_new(&files) : NULL;

    return key->rule(grouping, error);
}

Grouping *grouping_new_matched(const Profile *profile, GroupBy by, GroupFlags flags,
                               const Matching *matching, GError **error)
{
    g_autoptr(Grouping) grouping = new_empty(profile, by, flags);

    g_assert(by < n_group_keys);
    if (profile->only_phase && !group_keys[by].is_in_phases) {
        fail(error, "--phase does not go with --by %s, which is recorded for the whole run",
             group_keys[by].name);
        return NULL;
    }
    grouping->matching = matching;
    if (!apply_rule(grouping, error)) {
        return NULL;
    }
    grouping_rank(grouping, 0);
    return g_steal_pointer(&grouping);
}

Grouping *grouping_new_payers(const Profile *profile, GroupFlags flags, const char *helper_key)
{
    g_autoptr(Grouping) helpers = new_empty(profile, BY_HELPER, flags);
    Grouping *payers = new_empty(profile, BY_GUEST, flags);

    FOREACH (const Function, helper, profile->functions) {
        if (!helper->is_helper ||
            !g_str_equal(grouping_add_function(helpers, helper, NULL)->key, helper_key)) {
            continue;
        }
        FOREACH (const Call, call, helper->callers) {
            if (call->caller->is_jit) {
                Group *group = grouping_add_function(payers, call->caller, NULL);
                group_add_self(payers, group, call->inclusive, call->inclusive);
                group->calls = count_sum(group->calls, call->count);
            }
        }
    }
    grouping_rank(payers, 0);
    return payers;
}

void grouping_free(Grouping *grouping)
{
    g_ptr_array_unref(grouping->groups);
    g_ptr_array_unref(grouping->warnings);
    g_hash_table_unref(grouping->by_key);
    g_hash_table_unref(grouping->shares);
    g_string_chunk_free(grouping->strings);
    arena_clear(&grouping->arena);
    g_free(grouping);
}

const char *group_home(const Group *group)
{
    return group->function && g_str_equal(group->where, NAME_UNKNOWN) ? group->function->object
                                                                      : group->where;
}

typedef struct Sorting {
    guint event;
    gboolean then_by_calls; /* some causes are counted, and have no cost of their own */
} Sorting;

static int compare_groups(gconstpointer a_pointer, gconstpointer b_pointer, gpointer data)
{
    const Group *a = *(Group *const *)a_pointer;
    const Group *b = *(Group *const *)b_pointer;
    const Sorting *sorting = data;
    int order = count_order(b->cost[sorting->event], a->cost[sorting->event]);

    if (order == 0 && sorting->then_by_calls) {
        order = count_order(b->calls, a->calls);
    }
    return order ? order : strcmp(a->key, b->key);
}

void grouping_rank(Grouping *grouping, guint event)
{
    g_ptr_array_sort_with_data(grouping->groups, compare_groups,
                               &(Sorting){event, group_keys[grouping->by].is_cause});
}
