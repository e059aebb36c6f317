/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/slice.h"

#include <string.h>

#include "format/build.h"
#include "format/sum.h"

/* What the phase has of one of the whole's functions. */
typedef struct Portion {
    Function *function; /* the slice's; NULL if it has no part in the phase */
    Count *self;
    Count on_kept_stacks; /* its own cost there, in whichever phase */
    gboolean is_partial;  /* it is also on a stack that was left out */
} Portion;

typedef struct Slicer {
    const Profile *whole;
    Profile *slice;
    Phase phase;
    Portion *portions; /* by the whole's index */
} Slicer;

static Function *keep_function(const Slicer *slicer, const Function *from)
{
    Profile *slice = slicer->slice;
    Portion *portion = &slicer->portions[from->index];

    if (!portion->function) {
        Function *to =
            profile_function(slice, profile_intern(slice, from->object),
                             profile_intern(slice, from->file), profile_intern(slice, from->name));
        to->is_helper = from->is_helper;
        to->privilege = from->privilege;
        to->entry_address = from->entry_address;
        to->entry_line = from->entry_line;
        portion->function = to;
        portion->self = profile_new_costs(slice, NULL);
    }
    return portion->function;
}

static void keep_contexts(const Slicer *slicer, GPtrArray *tree, const GPtrArray *contexts)
{
    Profile *slice = slicer->slice;
    g_autofree gboolean *is_kept = g_new0(gboolean, contexts->len);
    g_autofree Context **same = g_new0(Context *, contexts->len);

    for (guint i = contexts->len; i-- > 0;) {
        const Context *context = contexts->pdata[i];
        is_kept[i] |= context->phase == slicer->phase;
        if (is_kept[i] && context->parent) {
            is_kept[context->parent->index] = TRUE;
        }
    }
    FOREACH (const Context, from, contexts) {
        Portion *portion = &slicer->portions[from->function->index];
        if (!is_kept[from->index]) {
            portion->is_partial = TRUE;
            continue;
        }
        Context *to =
            profile_add_context(slice, tree, from->parent ? same[from->parent->index] : NULL,
                                keep_function(slicer, from->function), from->phase);
        same[from->index] = to;
        to->calls = from->calls;
        if (from->phase == slicer->phase) {
            costs_add(to->self, from->self, slice->n_events);
        }
        if (context_is_lent(from)) {
            continue; /* the translator's tree says whose cost that is */
        }
        portion->on_kept_stacks = count_sum(portion->on_kept_stacks, from->self[0]);
        if (from->phase == slicer->phase) {
            costs_add(portion->self, from->self, slice->n_events);
            costs_add(slice->totals, from->self, slice->n_events);
        }
    }
}

static gboolean is_recursive(const Context *context)
{
    const Context *above = context->parent;

    while (above && above->function != context->function) {
        above = above->parent;
    }
    return above != NULL;
}

/* `root` calls the outermost functions; or is NULL if their calls are in another tree. */
static void add_calls(Profile *slice, const GPtrArray *tree, Function *root)
{
    gsize n_events = slice->n_events;
    g_autofree Count *inclusive = g_new0(Count, tree->len * n_events);

    for (guint i = tree->len; i-- > 0;) {
        const Context *context = tree->pdata[i];
        const Context *parent = context->parent;
        if (!parent && !root) {
            continue;
        }
        Call *call = profile_call(slice, parent ? parent->function : root, context->function);
        Count *costs = inclusive + i * n_events;

        costs_add(costs, context->self, n_events);
        if (parent) {
            costs_add(inclusive + parent->index * n_events, costs, n_events);
        }
        call->count = count_sum(call->count, context->calls);
        if (!is_recursive(context)) {
            costs_add(call->inclusive, costs, n_events);
        }
    }
}

/* A context counts its recursive calls with the outermost. The whole's pairs tell them apart. */
static void correct_calls(const Slicer *slicer, const Function *from)
{
    const Portion *portion = &slicer->portions[from->index];
    gboolean has_all = !portion->is_partial && portion->on_kept_stacks == from->self[0];

    FOREACH (const Call, call, from->callers) {
        Function *caller = slicer->portions[call->caller->index].function;
        Call *kept = !caller ? NULL
                             : (has_all ? profile_call : profile_find_call)(slicer->slice, caller,
                                                                            portion->function);
        if (kept) {
            kept->count = has_all ? call->count : MIN(kept->count, call->count);
        }
    }
}

static void add_site(Profile *slice, Function *function, const char *file, Site site)
{
    FunctionFile *portion = profile_function_file(slice, function, profile_intern(slice, file));

    costs_add(site.callee ? portion->called : portion->self, site.costs, slice->n_events);
    site.costs = profile_new_costs(slice, site.costs);
    g_array_append_val(portion->sites, site);
}

static void copy_costs(const Slicer *slicer, const Function *from, Function *to)
{
    FOREACH (const FunctionFile, portion, from->files) {
        if (portion->sites->len == 0) {
            add_site(slicer->slice, to, portion->file, (Site){.costs = portion->self});
        }
        FOREACH_ITEM (const Site, site, portion->sites) {
            if (!site->callee) {
                add_site(slicer->slice, to, portion->file, *site);
            }
        }
    }
}

static gboolean has_all_its_cost(const Slicer *slicer, const Function *from)
{
    const Count *self = slicer->portions[from->index].self;

    return self && memcmp(self, from->self, slicer->whole->n_events * sizeof(Count)) == 0;
}

static void add_costs(const Slicer *slicer, const Function *from)
{
    const Portion *portion = &slicer->portions[from->index];
    Function *to = portion->function;

    if (has_all_its_cost(slicer, from)) {
        copy_costs(slicer, from, to);
    } else {
        gboolean is_split = from->files->len > 1 && portion->self[0] > 0;
        add_site(slicer->slice, to, is_split ? NAME_SHARED : from->file,
                 (Site){.costs = portion->self});
    }
    FOREACH (const Call, call, to->callees) {
        add_site(slicer->slice, to, from->file,
                 (Site){.callee = call->callee, .calls = call->count, .costs = call->inclusive});
    }
}

static void add_inlined(const Slicer *slicer)
{
    Profile *slice = slicer->slice;
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);

    FOREACH_ITEM (const Inlined, from, slicer->whole->inlined) {
        const Portion *portion = &slicer->portions[from->function->index];
        if (has_all_its_cost(slicer, from->function)) {
            Inlined to = {portion->function, profile_intern(slice, from->name),
                          profile_new_costs(slice, from->self)};
            g_array_append_val(slice->inlined, to);
        } else if (portion->function && g_hash_table_add(shared, portion->function)) {
            g_autofree char *name = g_strconcat(from->function->name, " " NAME_SHARED, NULL);
            Inlined to = {portion->function, profile_intern(slice, name), portion->self};
            g_array_append_val(slice->inlined, to);
        }
    }
}

static void add_functions(const Slicer *slicer)
{
    const GPtrArray *functions = slicer->whole->functions;

    FOREACH (const Function, from, functions) {
        if (slicer->phase == PHASE_TRANSLATE && (from->translated_tbs || from->translation_ir)) {
            Function *to = keep_function(slicer, from);
            to->translated_tbs = from->translated_tbs;
            to->translation_ir = from->translation_ir;
        }
    }
    FOREACH (const Function, from, functions) {
        if (slicer->portions[from->index].function) {
            correct_calls(slicer, from);
        }
    }
    FOREACH (const Function, from, functions) {
        if (slicer->portions[from->index].function) {
            add_costs(slicer, from);
        }
    }
}

static Profile *copy_header(Profile *whole, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    g_ptr_array_add(parts, whole);
    Profile *slice = profile_sum_headers(parts, error);
    if (slice) {
        memset(slice->totals, 0, sizeof(slice->totals));
        g_array_set_size(slice->cause_kinds, 0);
        FOREACH_ITEM (const GuestFile, from, whole->guest_files) {
            GuestFile to = {profile_intern(slice, from->path), from->size, from->digest,
                            from->bare_digest};
            g_array_append_val(slice->guest_files, to);
        }
    }
    return slice;
}

Profile *profile_slice(Profile *whole, Phase phase, GError **error)
{
    Profile *slice = profile_require_phases(whole, error) ? copy_header(whole, error) : NULL;
    if (!slice) {
        return NULL;
    }
    g_autofree Portion *portions = g_new0(Portion, whole->functions->len);
    Slicer slicer = {whole, slice, phase, portions};
    const char *unknown = profile_intern(slice, NAME_UNKNOWN);

    FOREACH (const Function, function, whole->functions) {
        if (g_str_equal(function->name, NAME_ROOT)) {
            keep_function(&slicer, function);
        }
    }
    keep_contexts(&slicer, slice->contexts, whole->contexts);
    keep_contexts(&slicer, slice->translator, whole->translator);
    add_calls(slice, slice->translator, NULL);
    add_calls(slice, slice->contexts,
              profile_function(slice, unknown, unknown, profile_intern(slice, NAME_ROOT)));
    add_functions(&slicer);
    add_inlined(&slicer);
    slice->only_phase = phase_names[phase];
    costs_add(slice->phases[phase], slice->totals, slice->n_events);
    profile_finish(slice);
    slice->program_object = profile_intern(slice, whole->program_object);
    return slice;
}
