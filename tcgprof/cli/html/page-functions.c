/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's functions, matched across its runs, and the calls between them. */
#include "html/page-parts.h"

#include <string.h>

#include "names/names.h"
#include "base/tuple-table.h"

#define MAX_FUNCTIONS 10000
#define MAX_CALLS 30000

typedef struct PageCall {
    guint caller;
    guint callee;
    Count weight; /* its largest cost */
    Count count[STACKS_MAX_PROFILES];
    Count cost[STACKS_MAX_PROFILES];
    Count time[STACKS_MAX_PROFILES];
} PageCall;

static void page_function_clear(gpointer data)
{
    g_ptr_array_unref(((PageFunction *)data)->parts);
}

static void index_run(Subject *subject, GHashTable *by_key, Grouping *grouping, guint run)
{
    subject->by_index[run] =
        arena_alloc(&subject->arena, grouping->profile->functions->len * sizeof(PageFunction *));
    FOREACH (Function, function, grouping->profile->functions) {
        const Group *group = grouping_add_function(grouping, function, NULL);
        PageFunction *entry = g_hash_table_lookup(by_key, group->key);
        if (!entry) {
            entry = arena_alloc(&subject->arena, sizeof(*entry));
            entry->parts = g_ptr_array_new();
            g_ptr_array_add(subject->functions, entry);
            g_hash_table_insert(by_key, (gpointer)group->key, entry);
        }
        entry->name = group->name;
        entry->group = group;
        entry->match = group->match ? group->match : entry->match;
        if (run + 1 == subject->n_profiles) {
            g_ptr_array_add(entry->parts, function);
        }
        subject->by_index[run][function->index] = entry;
    }
}

/* As from a function to its own .part.0, whose cost the function has already. */
static gboolean is_within_one(const Subject *subject, const Call *call)
{
    return call->caller != call->callee &&
           page_function(subject, call->caller) == page_function(subject, call->callee);
}

static Count direct_cost(const Function *function, int event)
{
    Count cost = function->self[event];

    FOREACH (const Call, call, function->callees) {
        cost = count_sum(cost,
                         function->is_jit && call->callee->is_helper ? call->inclusive[event] : 0);
    }
    return cost;
}

static void count_run(Subject *subject, guint run)
{
    int event = page_event(subject, run), time = page_time(subject, run);

    FOREACH (const Function, function, subject->profiles[run]->functions) {
        PageFunction *entry = page_function(subject, function);
        Count inclusive = function->inclusive[event];
        Count inclusive_time = cost_at(function->inclusive, time);
        Count calls = function->calls;
        FOREACH (const Call, call, function->callers) {
            if (is_within_one(subject, call)) {
                inclusive -= MIN(inclusive, call->inclusive[event]);
                inclusive_time -= MIN(inclusive_time, cost_at(call->inclusive, time));
                calls -= MIN(calls, call->count);
            }
        }
        entry->self[run] = count_sum(entry->self[run], function->self[event]);
        entry->direct[run] = count_sum(entry->direct[run], direct_cost(function, event));
        entry->inclusive[run] = count_sum(entry->inclusive[run], inclusive);
        entry->calls[run] = count_sum(entry->calls[run], calls);
        entry->self_time[run] = count_sum(entry->self_time[run], cost_at(function->self, time));
        entry->inclusive_time[run] = count_sum(entry->inclusive_time[run], inclusive_time);
        entry->weight = MAX(entry->weight, entry->inclusive[run]);
    }
}

static int compare_functions(gconstpointer first, gconstpointer second)
{
    const PageFunction *a = *(PageFunction *const *)first;
    const PageFunction *b = *(PageFunction *const *)second;
    int order = count_order(b->weight, a->weight);

    return order ? order : strcmp(a->group->key, b->group->key);
}

void page_index_functions(Subject *subject)
{
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);

    if (subject->n_profiles == 1) {
        subject->grouping = grouping_new(subject->profiles[0], BY_FUNCTION, GROUP_EXACT, NULL);
    } else {
        subject->comparison = comparison_new(subject->profiles, subject->n_profiles, BY_FUNCTION,
                                             subject->spec.event, NULL);
    }
    subject->functions = g_ptr_array_new_with_free_func(page_function_clear);
    for (guint run = 0; run < subject->n_profiles; run++) {
        index_run(subject, by_key,
                  subject->grouping ? subject->grouping
                                    : subject->comparison->groupings->pdata[run],
                  run);
        count_run(subject, run);
    }
    g_ptr_array_sort(subject->functions, compare_functions);
    for (guint i = 0; i < subject->functions->len; i++) {
        ((PageFunction *)subject->functions->pdata[i])->index = i;
    }
    subject->n_linked = MIN(subject->functions->len, page_room(subject, MAX_FUNCTIONS));
}

json_t *page_per_run(const Subject *subject, const Count *counts)
{
    json_t *array = json_array();

    for (guint run = 0; run < subject->n_profiles; run++) {
        json_array_append_new(array, json_count(counts[run]));
    }
    return array;
}

gboolean page_function_is_many(const PageFunction *function)
{
    return g_str_has_prefix(function->name, "(no symbol");
}

static json_t *function_to_json(const Subject *subject, const PageFunction *function)
{
    const Profile *profile = subject->profiles[page_run_of(subject, function->group->function)];
    g_autofree char *file = text_relative_path(group_home(function->group), profile->source_root);
    json_t *json = json_pack(
        "{ss ss so so? so}", "name", function->name, "file", file, "self",
        page_per_run(subject, function->self), "inclusive",
        page_function_is_many(function) ? NULL : page_per_run(subject, function->inclusive),
        "calls", page_per_run(subject, function->calls));

    if (subject->time.period) {
        json_object_set_new(json, "selfTime", page_per_run(subject, function->self_time));
        json_object_set_new(json, "inclusiveTime", page_per_run(subject, function->inclusive_time));
    }
    for (guint run = 0; function->match && run < subject->n_profiles; run++) {
        const Function *there = function->match->functions[run];
        json_array_append_new(json_list(json, "inferredFrom"),
                              json_pack("s?", there ? there->name : NULL));
    }
    return json;
}

void page_mark_unknown(const Subject *subject, json_t *json, const Change *change)
{
    for (guint run = 0; json && run < subject->n_profiles; run++) {
        if (!change_is_known(change, run)) {
            json_array_append_new(json_list(json, "unknownIn"), json_integer(run));
        }
    }
}

json_t *page_functions(Subject *subject)
{
    json_t *array = json_array();

    for (guint i = 0; i < subject->n_linked; i++) {
        PageFunction *function = subject->functions->pdata[i];
        function->json = function_to_json(subject, function);
        json_array_append_new(array, function->json);
    }
    for (guint i = 0; subject->comparison && i < subject->comparison->changes->len; i++) {
        const Change *change = subject->comparison->changes->pdata[i];

        page_mark_unknown(subject, page_function(subject, change->group->function)->json, change);
    }
    page_omit(subject, subject->functions->len, "functions", subject->n_linked,
              "The rest are not links, nor among callers and callees; tcgprof calls has them all.");
    return array;
}

static void add_calls(const Subject *subject, GHashTable *by_pair, GPtrArray *calls, guint run)
{
    int event = page_event(subject, run), time = page_time(subject, run);

    FOREACH (const Function, function, subject->profiles[run]->functions) {
        const PageFunction *caller = page_function(subject, function);
        FOREACH (const Call, call, function->callees) {
            const PageFunction *callee = page_function(subject, call->callee);
            if (!caller->json || !callee->json || is_within_one(subject, call)) {
                continue;
            }
            PageCall *sum = g_hash_table_lookup(by_pair, TUPLE(caller, callee, 0));
            if (!sum) {
                sum = g_memdup2(&(PageCall){.caller = caller->index, .callee = callee->index},
                                sizeof(*sum));
                tuple_table_insert(by_pair, TUPLE(caller, callee, 0), sum);
                g_ptr_array_add(calls, sum);
            }
            sum->count[run] = count_sum(sum->count[run], call->count);
            sum->cost[run] = count_sum(sum->cost[run], call->inclusive[event]);
            sum->time[run] = count_sum(sum->time[run], cost_at(call->inclusive, time));
            sum->weight = MAX(sum->weight, sum->cost[run]);
        }
    }
}

static int compare_calls(gconstpointer first, gconstpointer second)
{
    const PageCall *a = *(PageCall *const *)first;
    const PageCall *b = *(PageCall *const *)second;
    int order = count_order(b->weight, a->weight);

    order = order ? order : count_order(a->caller, b->caller);
    return order ? order : count_order(a->callee, b->callee);
}

json_t *page_calls(Subject *subject)
{
    g_autoptr(GHashTable) by_pair = tuple_table_new(g_free);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    json_t *array = json_array();

    for (guint run = 0; run < subject->n_profiles; run++) {
        add_calls(subject, by_pair, calls, run);
    }
    g_ptr_array_sort(calls, compare_calls);
    for (guint i = 0; i < MIN(calls->len, page_room(subject, MAX_CALLS)); i++) {
        const PageCall *call = calls->pdata[i];
        json_array_append_new(
            array, json_pack("[iiooo*]", call->caller, call->callee,
                             page_per_run(subject, call->count), page_per_run(subject, call->cost),
                             subject->time.period ? page_per_run(subject, call->time) : NULL));
    }
    page_omit(subject, calls->len, "pairs of caller and callee among its functions",
              json_array_size(array), "tcgprof calls has them all.");
    return array;
}
