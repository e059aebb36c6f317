/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/narrow.h"

#include <string.h>

#include "format/build.h"

/* What is left of one function. */
typedef struct Remains {
    Count *self;             /* NULL if it is on no stack that was kept */
    Count on_kept_stacks;    /* its self cost there, wanted or not */
    gboolean has_lost_calls; /* it is also on a stack that was left out */
    gboolean is_whole;       /* it has all of its self cost */
} Remains;

static gboolean are_equal(const Profile *profile, const Count *a, const Count *b)
{
    return memcmp(a, b, profile->n_events * sizeof(Count)) == 0;
}

static void keep_contexts(Profile *profile, const gboolean *is_wanted, Remains *remains)
{
    GPtrArray *contexts = profile->contexts;
    g_autofree gboolean *is_kept = g_memdup2(is_wanted, contexts->len * sizeof(gboolean));
    guint n_kept = 0;

    for (guint i = contexts->len; i-- > 0;) {
        const Context *parent = ((const Context *)contexts->pdata[i])->parent;
        if (is_kept[i] && parent) {
            is_kept[parent->index] = TRUE;
        }
    }
    memset(profile->totals, 0, sizeof(profile->totals));
    for (guint i = 0; i < contexts->len; i++) {
        Context *context = contexts->pdata[i];
        Remains *left = &remains[context->function->index];
        if (!is_kept[i]) {
            left->has_lost_calls = TRUE;
            continue;
        }
        left->self = left->self ? left->self : profile_new_costs(profile, NULL);
        left->on_kept_stacks = count_sum(left->on_kept_stacks, context->self[0]);
        context->self = is_wanted[i] ? context->self : profile_new_costs(profile, NULL);
        costs_add(left->self, context->self, profile->n_events);
        costs_add(profile->totals, context->self, profile->n_events);
        contexts->pdata[context->index = n_kept++] = context;
    }
    g_ptr_array_set_size(contexts, (int)n_kept);
}

/* For each Call that the kept stacks make, one with their count and cost. The caller frees it. */
static GHashTable *count_calls(Profile *profile, Function *root)
{
    GHashTable *kept_calls = g_hash_table_new(NULL, NULL);

    FOREACH (const Context, context, profile->contexts) {
        Function *caller = context->parent ? context->parent->function : root;
        Call *call = profile_call(profile, caller, context->function);
        Call *kept = g_hash_table_lookup(kept_calls, call);
        if (!kept) {
            kept = profile_allocate(profile, sizeof(*kept));
            kept->inclusive = profile_new_costs(profile, NULL);
            g_hash_table_insert(kept_calls, call, kept);
        }
        kept->count = count_sum(kept->count, context->calls);
        if (!context_is_recursive(context)) {
            costs_add(kept->inclusive, context->inclusive, profile->n_events);
        }
    }
    return kept_calls;
}

static void add_site(Profile *profile, Function *function, const char *file, Site site)
{
    FunctionFile *portion = profile_function_file(profile, function, file);

    costs_add(site.callee ? portion->called : portion->self, site.costs, profile->n_events);
    g_array_append_val(portion->sites, site);
}

/* Drops the function's own sites unless it is whole, and those of calls to `changed` functions. */
static void drop_sites(Profile *profile, Function *function, gboolean is_whole, GHashTable *changed)
{
    FOREACH (FunctionFile, portion, function->files) {
        guint n_kept = 0;
        portion->self = is_whole ? portion->self : profile_new_costs(profile, NULL);
        portion->called = profile_new_costs(profile, NULL);
        FOREACH_ITEM (const Site, site, portion->sites) {
            if (site->callee ? !g_hash_table_contains(changed, site->callee) : is_whole) {
                costs_add(portion->called, site->costs, site->callee ? profile->n_events : 0);
                g_array_index(portion->sites, Site, n_kept++) = *site;
            }
        }
        g_array_set_size(portion->sites, n_kept);
        g_array_set_size(portion->jumps, is_whole ? portion->jumps->len : 0);
    }
}

/*
 * Gives each call of `caller` its kept count and cost, and removes it if it has none. `changed`
 * gets the callees for which that made a difference.
 */
static void narrow_calls(Profile *profile, Function *caller, GHashTable *kept_calls,
                         const Remains *remains, GHashTable *changed)
{
    guint n_kept = 0;

    FOREACH (Call, call, caller->callees) {
        const Call *kept = g_hash_table_lookup(kept_calls, call);
        const Remains *callee = &remains[call->callee->index];
        /* A context counts its recursive calls with the outermost. The pairs tell them apart. */
        gboolean has_all = callee->self && !callee->has_lost_calls &&
                           callee->on_kept_stacks == call->callee->self[0];
        Count *inclusive = kept ? kept->inclusive : profile_new_costs(profile, NULL);
        Count count = has_all ? call->count : kept ? MIN(kept->count, call->count) : 0;

        if (count != call->count || !are_equal(profile, inclusive, call->inclusive)) {
            g_hash_table_add(changed, call->callee);
        }
        call->count = count;
        call->inclusive = inclusive;
        if (kept || (has_all && remains[caller->index].self)) {
            caller->callees->pdata[n_kept++] = call;
            g_ptr_array_add(call->callee->callers, call);
        }
    }
    g_ptr_array_set_size(caller->callees, (int)n_kept);
}

static void narrow_function(Profile *profile, Function *function, GHashTable *kept_calls,
                            const Remains *remains, const char *unsplit)
{
    const Remains *left = &remains[function->index];
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);

    narrow_calls(profile, function, kept_calls, remains, changed);
    drop_sites(profile, function, left->is_whole, changed);
    function->is_left_out = !left->self;
    if (left->self && !left->is_whole) {
        gboolean is_split = function->files->len > 1 && left->self[0] > 0;
        add_site(profile, function, is_split ? unsplit : function->file,
                 (Site){.costs = left->self});
    }
    FOREACH (const Call, call, function->callees) {
        if (g_hash_table_contains(changed, call->callee)) {
            add_site(
                profile, function, function->file,
                (Site){.callee = call->callee, .calls = call->count, .costs = call->inclusive});
        }
    }
}

static void narrow_inlined(Profile *profile, const Remains *remains, const char *unsplit)
{
    GArray *records = profile->records[RECORD_INLINE];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint n_kept = 0;

    FOREACH_ITEM (Record, record, records) {
        Function *function = record->at.function;
        const Remains *left = &remains[function->index];
        if (!left->is_whole) {
            if (!left->self || !g_hash_table_add(seen, function)) {
                continue;
            }
            g_autofree char *name = g_strconcat(function->name, " ", unsplit, NULL);
            record->at.inlined = profile_intern(profile, name);
            record->costs = profile_new_costs(profile, left->self);
        }
        g_array_index(records, Record, n_kept++) = *record;
    }
    g_array_set_size(records, n_kept);
}

void profile_narrow(Profile *profile, const gboolean *is_wanted, const char *unsplit)
{
    Function *root = profile_root(profile);
    g_autofree Remains *remains = g_new0(Remains, profile->functions->len);

    unsplit = profile_intern(profile, unsplit);
    remains[root->index].self = profile_new_costs(profile, NULL);
    keep_contexts(profile, is_wanted, remains);
    profile_add_up_contexts(profile);

    g_autoptr(GHashTable) kept_calls = count_calls(profile, root);
    FOREACH (Function, function, profile->functions) {
        Remains *left = &remains[function->index];
        left->is_whole = left->self && are_equal(profile, left->self, function->self);
        g_ptr_array_set_size(function->callers, 0);
    }
    FOREACH (Function, function, profile->functions) {
        narrow_function(profile, function, kept_calls, remains, unsplit);
    }
    narrow_inlined(profile, remains, unsplit);
    profile_finish(profile);

    profile->is_narrowed = TRUE;
    memset(profile->phases, 0, sizeof(profile->phases));
    FOREACH (const Context, context, profile->contexts) {
        if (context->phase != PHASE_NONE) {
            costs_add(profile->phases[context->phase], context->self, profile->n_events);
        }
    }
}
