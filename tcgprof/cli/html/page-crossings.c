/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A report's crossings: the rows of `top --by A,B`, for each two of its keys that go together. From
 * these the page shows a second key, narrows a table, opens a row, and filters by a range of the
 * timeline. A crossing that is cut keeps the command's first rows, and the sums of the others.
 */
#include "html/page-parts.h"

#include <string.h>

#include "base/parallel.h"
#include "base/tuple-table.h"

/* One row of a crossing. */
typedef struct Crossed {
    const Group *group; /* in the last run that has it */
    Count spread;
    Count most;
    Count counts[]; /* a cost for each run; then the calls of each; then its time */
} Crossed;

/* A group of one of a crossing's two keys, which some row that is kept has. */
typedef struct Value {
    char *key;    /* the Group's */
    json_t *cell; /* its name */
    gboolean is_none;
    guint index;
    guint n_omitted; /* its rows that are left out, and their sums */
    Count omitted[3 * STACKS_MAX_PROFILES];
} Value;

typedef struct Crossing {
    const Subject *subject;
    const Key *by;
    guint room; /* as in its KeyPair */
    GHashTable *readers;
    json_t *json;         /* NULL if the profiles cannot answer it */
    GPtrArray *values[2]; /* Value */
} Crossing;

static void value_free(gpointer data)
{
    Value *value = data;

    g_free(value->key);
    json_decref(value->cell);
    g_free(value);
}

/* NULL if some profile cannot be grouped so. */
static GPtrArray *group_runs(const Crossing *crossing)
{
    const Subject *subject = crossing->subject;
    const Comparison *functions = subject->comparison;
    GroupFlags flags =
        functions ? ((Grouping *)functions->groupings->pdata[0])->flags : GROUP_EXACT;
    const Matching *matching =
        functions && key_needs_matching(crossing->by) ? functions->matching : NULL;
    g_autoptr(GPtrArray) groupings = g_ptr_array_new_with_free_func((GDestroyNotify)grouping_free);

    for (guint run = 0; run < subject->n_profiles; run++) {
        g_autoptr(Grouping) grouping = grouping_new_sharing(
            subject->profiles[run], crossing->by, flags, matching, crossing->readers, NULL);

        if (!grouping || grouping_require_event(grouping, subject->spec.event, NULL) < 0) {
            return NULL;
        }
        g_ptr_array_add(groupings, g_steal_pointer(&grouping));
    }
    return g_steal_pointer(&groupings);
}

/* Whether each row has guest instructions in the place of calls, which neither key counts. */
static gboolean counts_gi(const Grouping *grouping)
{
    return !grouping->key->counts && !(grouping->table->flags & TABLE_HAS_NO_GI) &&
           profile_event(grouping->profile, "Gi") >= 0;
}

static int compare_crossed(gconstpointer first, gconstpointer second)
{
    const Crossed *a = *(Crossed *const *)first;
    const Crossed *b = *(Crossed *const *)second;
    int order = count_order(b->spread, a->spread);

    order = order || a->spread ? order : count_order(b->most, a->most);
    return order ? order : strcmp(a->group->key, b->group->key);
}

static void measure(Crossed *row, guint n_runs)
{
    Count least = COUNT_MAX;

    for (guint run = 0; run < n_runs; run++) {
        least = MIN(least, row->counts[run]);
        row->most = MAX(row->most, row->counts[run]);
    }
    row->spread = row->most - least;
}

/* The rows that moved come first, in the order of `diff`; and then the costliest. */
static GPtrArray *merge_runs(const Subject *subject, const GPtrArray *groupings, Arena *arena)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *rows = g_ptr_array_new();
    gsize n_runs = subject->n_profiles;

    for (guint run = 0; run < n_runs; run++) {
        const Grouping *grouping = groupings->pdata[run];
        int event = page_event(subject, run);
        int time = page_has_time(subject, grouping) ? page_time(subject, run) : -1;
        int gi = counts_gi(grouping) ? profile_event(grouping->profile, "Gi") : -1;

        FOREACH (const Group, group, grouping->groups) {
            gboolean is_counted = group->calls && grouping->key->counts != COUNTS_FUNCTION_CALLS;
            Crossed *row = run > 0 ? g_hash_table_lookup(by_key, group->key) : NULL;

            if (!group->cost[event] && !cost_at(group->cost, time) && !is_counted) {
                continue;
            }
            if (!row) {
                g_ptr_array_add(
                    rows, row = arena_alloc(arena, sizeof(*row) + 3 * n_runs * sizeof(Count)));
            }
            if (run + 1 < n_runs) {
                g_hash_table_insert(by_key, (gpointer)group->key, row);
            }
            row->group = group;
            row->counts[run] = group->cost[event];
            row->counts[n_runs + run] = gi < 0 ? group->calls : group->cost[gi];
            row->counts[2 * n_runs + run] = cost_at(group->cost, time);
        }
    }
    FOREACH (Crossed, row, rows) {
        measure(row, n_runs);
    }
    /* One grouping is ranked by its first event already. */
    if (n_runs > 1 || page_event(subject, 0) != 0) {
        g_ptr_array_sort(rows, compare_crossed);
    }
    return rows;
}

static const char *value_key(const Group *group, guint side)
{
    return group->parts[side] ? group->parts[side]->key : group->values[side];
}

static Value *find_value(Crossing *crossing, GHashTable *by_key, const Group *group, guint side)
{
    const Subject *subject = crossing->subject;
    const Key *key = crossing->by->parts[side];
    Value *value = g_hash_table_lookup(by_key, value_key(group, side));

    if (!value) {
        g_autofree char *text =
            key->is_path || key == BY_LINE
                ? text_relative_path(group->values[side], page_last_profile(subject)->source_root)
                : g_strdup(group->values[side]);

        value = g_new0(Value, 1);
        value->key = g_strdup(value_key(group, side));
        value->is_none = !group->parts[side];
        value->cell = value->is_none ? json_string(text)
                                     : page_group_name(subject, key, group->parts[side], text);
        value->index = crossing->values[side]->len;
        g_ptr_array_add(crossing->values[side], value);
        g_hash_table_insert(by_key, value->key, value);
    }
    return value;
}

/* Returns `array`, with a row's counts after what it has. */
static json_t *with_counts(json_t *array, const Crossing *crossing, const Count *counts)
{
    guint n_kinds = json_is_true(json_object_get(crossing->json, "isTimed")) ? 3 : 2;

    for (guint i = 0; i < n_kinds * crossing->subject->n_profiles; i++) {
        json_array_append_new(array, json_count(counts[i]));
    }
    return array;
}

static void add_rows(Crossing *crossing, const GPtrArray *rows)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seconds = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *kept = json_list(crossing->json, "rows");

    FOREACH (const Crossed, row, rows) {
        if (json_array_size(kept) < crossing->room) {
            const Value *first = find_value(crossing, firsts, row->group, 0);
            const Value *second = find_value(crossing, seconds, row->group, 1);

            json_array_append_new(kept, with_counts(json_pack("[ii]", first->index, second->index),
                                                    crossing, row->counts));
            continue;
        }
        for (guint side = 0; side < 2; side++) {
            Value *value =
                g_hash_table_lookup(side ? seconds : firsts, value_key(row->group, side));

            if (value && row->group->parts[!side]) {
                value->n_omitted++;
                costs_add(value->omitted, row->counts, 3 * crossing->subject->n_profiles);
            }
        }
    }
    json_object_set_new(crossing->json, "omitted", json_count(rows->len - json_array_size(kept)));
}

/* The key whose calls a row has, or "Gi"; or NULL. */
static const char *what_is_counted(const Grouping *grouping)
{
    const Key *by = grouping->key;

    if (!by->counts) {
        return counts_gi(grouping) ? "Gi" : NULL;
    }
    return by->parts[by->parts[0]->counts != by->counts]->name;
}

static void cross(guint index, gpointer crossings)
{
    Crossing *crossing = (Crossing *)crossings + index;
    const Key *const *keys = crossing->by->parts;
    g_autoptr(GPtrArray) groupings = crossing->room ? group_runs(crossing) : NULL;
    g_auto(Arena) arena = {0};

    if (groupings || !crossing->room) {
        crossing->json = json_pack("{s[ss]}", "keys", keys[0]->name, keys[1]->name);
    }
    if (!groupings) {
        return;
    }
    g_autoptr(GPtrArray) rows = merge_runs(crossing->subject, groupings, &arena);

    json_object_update_new(crossing->json,
                           json_pack("{sb ss*}", "isTimed",
                                     page_has_time(crossing->subject, groupings->pdata[0]),
                                     "counted", what_is_counted(groupings->pdata[0])));
    FOREACH (const Grouping, grouping, groupings) {
        page_add_warnings(crossing->json, grouping);
    }
    add_rows(crossing, rows);
}

/* Most values are a function under its own name, and then its index is enough. */
static json_t *value_to_json(const Subject *subject, const Value *value)
{
    json_t *index = json_object_get(value->cell, "function");
    const PageFunction *function =
        index ? subject->functions->pdata[json_integer_value(index)] : NULL;

    if (function && json_object_size(value->cell) == 2 &&
        g_str_equal(json_string_value(json_object_get(value->cell, "text")), function->name)) {
        return json_incref(index);
    }
    return value->is_none ? json_pack("{sO sb}", "text", value->cell, "isNone", TRUE)
                          : json_incref(value->cell);
}

/* Numbers a crossing's values among all of the report's, and tells the rows of their table. */
static json_t *side_to_json(const Crossing *crossing, guint side, GHashTable *ids)
{
    const Subject *subject = crossing->subject;
    const Key *key = crossing->by->parts[side];
    json_t *all = json_list(subject->json, "values");
    json_t *entries = json_array();

    FOREACH (const Value, value, crossing->values[side]) {
        char *name = g_strconcat(key->name, "\t", value->key, NULL);
        guint id = GPOINTER_TO_UINT(g_hash_table_lookup(ids, name));
        json_t *row = g_hash_table_lookup(g_hash_table_lookup(subject->rows, key), value->key);

        if (!id) {
            json_array_append_new(all, value_to_json(subject, value));
            id = json_array_size(all);
        }
        g_hash_table_insert(ids, name, GUINT_TO_POINTER(id));
        if (row) {
            json_object_set_new(row, "id", json_integer(id - 1));
        }
        json_array_append_new(
            entries, value->n_omitted ? with_counts(json_pack("[ii]", id - 1, value->n_omitted),
                                                    crossing, value->omitted)
                                      : json_pack("[i]", id - 1));
    }
    return entries;
}

void page_add_crossings(Subject *subject)
{
    g_autoptr(GHashTable) readers = tuple_table_new((GDestroyNotify)grouping_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) pairs = page_key_pairs(subject);
    g_autoptr(GArray) crossings = g_array_new(FALSE, FALSE, sizeof(Crossing));

    /* The slowest are begun first, so that the processors end together. */
    FOREACH_ITEM (const KeyPair, pair, pairs) {
        Crossing crossing = {subject,
                             pair->by,
                             pair->room,
                             readers,
                             NULL,
                             {g_ptr_array_new_with_free_func(value_free),
                              g_ptr_array_new_with_free_func(value_free)}};

        g_array_prepend_val(crossings, crossing);
    }
    parallel_for(crossings->len, cross, crossings->data);
    json_object_update_new(subject->json, json_pack("{s[] s[]}", "crossings", "values"));
    FOREACH_ITEM (Crossing, crossing, crossings) {
        for (guint side = 0; crossing->json && side < 2; side++) {
            json_array_append_new(json_list(crossing->json, "sides"),
                                  side_to_json(crossing, side, ids));
        }
        if (crossing->json) {
            json_array_append_new(json_list(subject->json, "crossings"), crossing->json);
        }
        g_ptr_array_unref(crossing->values[0]);
        g_ptr_array_unref(crossing->values[1]);
    }
}
