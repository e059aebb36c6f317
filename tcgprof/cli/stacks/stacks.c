/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stacks/stacks.h"

#include "base/error.h"
#include "names/names.h"
#include "names/namesakes.h"
#include "query/select.h"

/* Offsets and compilers' suffixes mean nothing in another build. */
static GQuark frame_name(const Matching *matching, const Function *function)
{
    const Match *match = matching_find(matching, function);

    if (match || !matching) {
        return g_quark_from_string(match ? match->name : function->name);
    }
    if (function_is_unnamed(function) || matching_hides(matching, function)) {
        return g_quark_from_string(NAME_UNMATCHED);
    }
    g_autofree char *name = portable_name(function->name);
    return g_quark_from_string(name);
}

static GQuark *frame_names(const Matching *matching, const Profile *profile, StackKey key)
{
    GQuark *names = g_new(GQuark, profile->functions->len);

    FOREACH (const Function, function, profile->functions) {
        GQuark name = frame_name(matching, function);
        g_autofree char *bare =
            key == STACKS_TO_KEEP ? name_without_source(g_quark_to_string(name)) : NULL;
        names[function->index] = bare ? g_quark_from_string(bare) : name;
    }
    return names;
}

typedef struct Builder {
    Stacks *stacks;
    StackKey key;
    guint n_profiles;
    const Matching *matching; /* NULL within one build */
    const GQuark *names;      /* these two are of the profile that is being added */
    const guint *numbers;
} Builder;

static void add_stack(const Builder *builder, const Context *context)
{
    GPtrArray *all = builder->stacks->all;
    const Context *above = context_above(context, builder->key);
    Stack *stack = arena_alloc(&builder->stacks->arena,
                               sizeof(Stack) + sizeof(Count) * 3 * builder->n_profiles);

    *stack = (Stack){
        .index = all->len,
        .parent = above ? all->pdata[builder->numbers[above->index]] : NULL,
        .function = context->function,
        .name = g_quark_to_string(builder->names[context->function->index]),
        .phase = builder->key == STACKS_BY_NAME ? PHASE_NONE : context->phase,
    };
    stack->self = stack->inclusive + builder->n_profiles;
    stack->calls = stack->self + builder->n_profiles;
    g_ptr_array_add(all, stack);
}

static void add_tree(const Builder *builder, const GPtrArray *tree, guint column, int event)
{
    FOREACH (const Context, context, tree) {
        guint number = builder->numbers[context->index];
        if (number == builder->stacks->all->len) {
            add_stack(builder, context);
        }
        Stack *stack = builder->stacks->all->pdata[number];
        stack->last_function = context->function;
        stack->is_inferred |= matching_find(builder->matching, context->function) != NULL;
        stack->calls[column] = count_sum(stack->calls[column], context->calls);
        stack->self[column] = count_sum(stack->self[column], context->self[event]);
    }
}

static gboolean require_stacks(const Profile *profile, GError **error)
{
    if (profile->format == 0) {
        return fail(error,
                    "%s has no call stacks: a Callgrind or Cachegrind file holds at most pairs of "
                    "caller and callee. Record the run with `tcgprof record`",
                    profile->path);
    }
    if (!selection_require_stacks(profile, error)) {
        return FALSE;
    }
    return profile->contexts->len ||
           fail(error, "%s has no call stacks, because nothing was counted", profile->path);
}

static void add_up(const Stacks *stacks, guint n_profiles)
{
    for (guint i = stacks->all->len; i-- > 0;) {
        Stack *stack = stacks->all->pdata[i];
        costs_add(stack->inclusive, stack->self, n_profiles);
        if (stack->parent) {
            costs_add(stack->parent->inclusive, stack->inclusive, n_profiles);
        }
    }
}

Stacks *stacks_new(Profile *const *profiles, guint n_profiles, const Matching *matching,
                   const char *event, StackKey key, GError **error)
{
    g_assert(n_profiles <= STACKS_MAX_PROFILES);
    for (guint i = 0; i < n_profiles; i++) {
        if (!require_stacks(profiles[i], error) ||
            profile_require_event(profiles[i], event, error) < 0) {
            return NULL;
        }
    }
    g_autoptr(Matching) own = matching ? NULL : matching_new(profiles, n_profiles);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Builder builder = {g_new0(Stacks, 1), key, n_profiles, matching ? matching : own, NULL, NULL};

    for (guint i = 0; i < n_profiles; i++) {
        g_ptr_array_add(names, frame_names(builder.matching, profiles[i], key));
    }
    g_autoptr(GPtrArray) trees = context_trees(&builder.stacks->arena, profiles, n_profiles, key);
    g_autofree guint *numbers = contexts_merge(trees, (guint **)names->pdata, key);
    builder.stacks->all = g_ptr_array_new();
    builder.numbers = numbers;
    for (guint i = 0; i < n_profiles; i++) {
        const GPtrArray *tree = trees->pdata[i];
        builder.names = names->pdata[i];
        add_tree(&builder, tree, i, profile_event(profiles[i], event));
        builder.numbers += tree->len;
    }
    add_up(builder.stacks, n_profiles);
    return builder.stacks;
}

void stacks_free(Stacks *stacks)
{
    g_ptr_array_unref(stacks->all);
    arena_clear(&stacks->arena);
    g_free(stacks);
}

guint stack_depth(const Stack *stack)
{
    guint depth = 0;

    for (; stack; stack = stack->parent) {
        depth++;
    }
    return depth;
}
