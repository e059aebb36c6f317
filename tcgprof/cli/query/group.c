/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/group.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/tuple-table.h"
#include "names/names.h"

int grouping_require_event(const Grouping *grouping, const char *event, GError **error)
{
    int index = profile_require_event(grouping->profile, event, error);

    if (index >= 0 && grouping->profile->periods[index] &&
        !cost_table_has_event(grouping->table, grouping->profile, index)) {
        fail(error, "%s is not split by %s: try --by function, helper, guest or phase", event,
             grouping->key->name);
        return -1;
    }
    if (index >= 0 && !cost_table_has_event(grouping->table, grouping->profile, index)) {
        fail(error, "only Ir is recorded by %s; --sort=calls ranks by how often",
             grouping->key->name);
        return -1;
    }
    return index;
}

gboolean grouping_require_qemu(const Grouping *grouping, const char *what, GError **error)
{
    return grouping->profile->qemu ||
           fail(error, "%s has no %s: only tcgprof's profiles of QEMU do", grouping->profile->path,
                what);
}

void grouping_warn(Grouping *grouping, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(grouping->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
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

    const char *partial_name = matching_partial_name(grouping->matching, function);

    if (match || partial_name) {
        name = g_strdup(match ? match->name : partial_name);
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
    group->is_partial |= partial_name != NULL;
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

Group *grouping_add_name(Grouping *grouping, const char *name)
{
    return name ? grouping_add(grouping, name, name, "") : NULL;
}

gpointer group_remember(Grouping *grouping, const Group *group, gconstpointer b, guint c,
                        gsize bytes)
{
    gpointer item = g_hash_table_lookup(grouping->remembered, TUPLE(group, b, c));

    if (!item) {
        item = arena_alloc(&grouping->arena, bytes);
        tuple_table_insert_in(&grouping->arena, grouping->remembered, TUPLE(group, b, c), item);
    }
    return item;
}

void group_add_to_main(Grouping *grouping, Group *group, const char *name, Count ir)
{
    Count *sum = group_remember(grouping, group, name, 1, sizeof(Count));
    Count *most = group_remember(grouping, group, NULL, 1, sizeof(Count));

    *sum = count_sum(*sum, ir);
    if (*sum > *most) {
        *most = *sum;
        group->where = name;
    }
}

static void group_clear(gpointer data)
{
    g_clear_pointer(&((Group *)data)->shares, g_ptr_array_unref);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parts of a key have none of their own */
Grouping *grouping_new_prepared(const Profile *profile, const Key *by, GroupFlags flags,
                                const Matching *matching, GHashTable *readers, GError **error)
{
    g_autoptr(Grouping) grouping = g_new(Grouping, 1);

    *grouping = (Grouping){
        .profile = profile,
        .key = by,
        .flags = flags,
        .matching = matching,
        .groups = g_ptr_array_new_with_free_func(group_clear),
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .by_key = g_hash_table_new(g_str_hash, g_str_equal),
        .remembered = tuple_table_new_borrowing(),
        .strings = g_string_chunk_new((gsize)64 * 1024),
    };
    for (guint i = 0; by->parts[i]; i++) {
        const Tuple *key = TUPLE(profile, by->parts[i], 0);
        gboolean is_borrowed = readers && key_reads_guest_files(by->parts[i]);
        Grouping *known = is_borrowed ? g_hash_table_lookup(readers, key) : NULL;

        grouping->borrowed_parts |= (guint)is_borrowed << i;
        grouping->parts[i] =
            known ? known
                  : grouping_new_prepared(profile, by->parts[i], flags, matching, NULL, error);
        if (!grouping->parts[i]) {
            return NULL;
        }
        if (is_borrowed && !known) {
            tuple_table_insert(readers, key, grouping->parts[i]);
        }
        FOREACH (const char, warning, grouping->parts[i]->warnings) {
            grouping_warn(grouping, "%s", warning);
        }
    }
    return !by->rules->prepare || by->rules->prepare(grouping, error) ? g_steal_pointer(&grouping)
                                                                      : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise */

void grouping_free(Grouping *grouping)
{
    g_ptr_array_unref(grouping->groups);
    g_ptr_array_unref(grouping->warnings);
    g_hash_table_unref(grouping->by_key);
    g_hash_table_unref(grouping->remembered);
    for (guint i = 0; i < MOST_KEYS; i++) {
        if (!(grouping->borrowed_parts >> i & 1)) {
            g_clear_pointer(&grouping->parts[i], grouping_free);
        }
    }
    if (grouping->free_state) {
        grouping->free_state(grouping->state);
    }
    g_string_chunk_free(grouping->strings);
    arena_clear(&grouping->arena);
    g_free(grouping);
}

const char *group_home(const Group *group)
{
    return group->function && g_str_equal(group->where, NAME_UNKNOWN) ? group->function->object
                                                                      : group->where;
}

const char *group_value(Grouping *grouping, const Group *group)
{
    if (grouping->key == BY_LINE && strchr(group->where, ':')) {
        return group->where;
    }
    if (grouping->key->needs & DIM_FILE) {
        g_autofree char *value =
            g_strconcat(text_basename(group_home(group)), ":", group->name, NULL);
        return g_string_chunk_insert_const(grouping->strings, value);
    }
    return group->name;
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
                               &(Sorting){event, key_is_cause(grouping->key)});
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    return count_order((*(Group *const *)a)->start, (*(Group *const *)b)->start);
}

void grouping_order(Grouping *grouping)
{
    if (grouping->key->is_in_order) {
        g_ptr_array_sort(grouping->groups, compare_starts);
    }
}
