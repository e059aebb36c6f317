/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis/stacks.h"

#include "analysis/match.h"
#include "analysis/names.h"
#include "base/error.h"

typedef struct Merge {
    GPtrArray *stacks;
    GHashTable *known; /* the same stacks, by parent, name and phase */
    StackKey key;
    guint n_profiles;
    const Matching *matching; /* NULL within one build */
} Merge;

static guint stack_hash(gconstpointer data)
{
    const Stack *stack = data;

    return 1000003 * g_direct_hash(stack->name) + g_direct_hash(stack->parent) + stack->phase;
}

static gboolean stack_equal(gconstpointer first, gconstpointer second)
{
    const Stack *a = first;
    const Stack *b = second;

    return a->parent == b->parent && a->phase == b->phase && a->name == b->name;
}

/* Offsets and compilers' suffixes mean nothing in another build. */
static const char *frame_name(const Merge *merge, const Function *function)
{
    const Match *match = matching_find(merge->matching, function);

    if (match || !merge->matching) {
        return g_intern_string(match ? match->name : function->name);
    }
    if (function_is_unnamed(function) || matching_hides(merge->matching, function)) {
        return g_intern_string(NAME_UNMATCHED);
    }
    g_autofree char *name = portable_name(function->name);
    return g_intern_string(name);
}

static Stack *find_stack(Merge *merge, Stack *parent, const Context *context, const char *name)
{
    Stack wanted = {
        .index = merge->stacks->len,
        .parent = parent,
        .function = context->function,
        .name = name,
        .phase = merge->key == STACKS_BY_NAME ? PHASE_NONE : context->phase,
    };
    Stack *stack = g_hash_table_lookup(merge->known, &wanted);

    if (stack) {
        return stack;
    }
    stack = g_malloc0(sizeof wanted + sizeof(Count) * 3 * merge->n_profiles);
    *stack = wanted;
    stack->self = stack->inclusive + merge->n_profiles;
    stack->calls = stack->self + merge->n_profiles;
    g_ptr_array_add(merge->stacks, stack);
    g_hash_table_add(merge->known, stack);
    return stack;
}

static void add_profile(Merge *merge, const Profile *profile, guint column, int event)
{
    Stack **of_context = g_new(Stack *, profile->contexts->len);
    g_autofree const char **names = g_new(const char *, profile->functions->len);

    FOREACH (const Function, function, profile->functions) {
        names[function->index] = frame_name(merge, function);
    }
    for (guint i = 0; i < profile->contexts->len; i++) {
        const Context *context = profile->contexts->pdata[i];
        Stack *parent = context->parent ? of_context[context->parent->index] : NULL;
        if (merge->key == STACKS_IN_PHASES && parent && parent->phase != context->phase) {
            parent = NULL;
        }
        Stack *stack = of_context[i] =
            find_stack(merge, parent, context, names[context->function->index]);
        stack->last_function = context->function;
        stack->is_inferred |= matching_find(merge->matching, context->function) != NULL;
        stack->calls[column] = count_sum(stack->calls[column], context->calls);
        stack->self[column] = count_sum(stack->self[column], context->self[event]);
    }
    g_free(of_context);
}

static gboolean require_stacks(const Profile *profile, GError **error)
{
    if (profile->format == 0) {
        return fail(error,
                    "%s has no call stacks: a Callgrind or Cachegrind file holds at most pairs of "
                    "caller and callee. Record the run with `tcgprof record`",
                    profile->path);
    }
    return profile->contexts->len ||
           fail(error, "%s has no call stacks, because nothing was counted", profile->path);
}

GPtrArray *stacks_new(Profile *const *profiles, guint n_profiles, const char *event, StackKey key,
                      GError **error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) known = g_hash_table_new(stack_hash, stack_equal);
    g_autoptr(Matching) matching = matching_new(profiles, n_profiles);
    Merge merge = {stacks, known, key, n_profiles, matching};

    g_assert(n_profiles <= STACKS_MAX_PROFILES);
    for (guint i = 0; i < n_profiles; i++) {
        int index = require_stacks(profiles[i], error)
                        ? profile_require_event(profiles[i], event, error)
                        : -1;
        if (index < 0) {
            return NULL;
        }
        add_profile(&merge, profiles[i], i, index);
    }
    for (guint i = stacks->len; i-- > 0;) {
        Stack *stack = stacks->pdata[i];
        costs_add(stack->inclusive, stack->self, n_profiles);
        if (stack->parent) {
            costs_add(stack->parent->inclusive, stack->inclusive, n_profiles);
        }
    }
    return g_steal_pointer(&stacks);
}

guint stack_depth(const Stack *stack)
{
    guint depth = 0;

    for (; stack; stack = stack->parent) {
        depth++;
    }
    return depth;
}
