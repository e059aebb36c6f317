/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The children of one stack's contexts are sorted into stacks together, so the label alone tells
 * them apart. That needs no hash table, whose misses would be most of the work on a boot.
 */
#include "stacks/merge.h"

/* Nodes are numbered from 1, and 0 is the root. Each list ends at 0. */
typedef struct Node {
    guint label; /* with the phase */
    guint first_child;
    guint next_sibling;
    guint next_alike; /* the list of one stack's nodes starts at its leader */
} Node;

/* For a label: the stack that has it among the children of `parent`, as leaders. */
typedef struct Latest {
    guint parent;
    guint leader;
} Latest;

gboolean profiles_mix_stacks(Profile *const *profiles, guint n_profiles)
{
    for (guint i = 1; i < n_profiles; i++) {
        if (profiles[i]->has_guest_stacks != profiles[0]->has_guest_stacks) {
            return TRUE;
        }
    }
    return FALSE;
}

static GPtrArray *without_guest_stacks(Arena *arena, const GPtrArray *contexts)
{
    Context *copies = arena_alloc(arena, contexts->len * sizeof(Context));
    GPtrArray *tree = g_ptr_array_sized_new(contexts->len);

    FOREACH (const Context, context, contexts) {
        Context *copy = &copies[context->index];
        *copy = *context;
        copy->parent =
            context->parent && !context->function->is_jit ? &copies[context->parent->index] : NULL;
        copy->inclusive = NULL;
        g_ptr_array_add(tree, copy);
    }
    return tree;
}

GPtrArray *context_trees(Arena *arena, Profile *const *profiles, guint n_profiles, StackKey key)
{
    GPtrArray *trees = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

    for (guint i = 0; i < n_profiles; i++) {
        gboolean drops = key == STACKS_TO_KEEP ||
                         (key == STACKS_IN_PHASES && profiles_mix_stacks(profiles, n_profiles));
        g_ptr_array_add(trees, drops && profiles[i]->has_guest_stacks
                                   ? without_guest_stacks(arena, profiles[i]->contexts)
                                   : g_ptr_array_ref(profiles[i]->contexts));
    }
    return trees;
}

/* Returns a bound on the labels. */
static guint add_nodes(Node *nodes, guint first, const GPtrArray *tree, const guint *labels,
                       StackKey key)
{
    guint bound = 0;

    FOREACH (const Context, context, tree) {
        const Context *above = context_above(context, key);
        Node *parent = &nodes[above ? first + above->index : 0];
        guint label = labels[context->function->index] * (PHASE_NONE + 1) +
                      (key == STACKS_BY_NAME ? PHASE_NONE : context->phase);

        nodes[first + context->index] = (Node){.label = label, .next_sibling = parent->first_child};
        parent->first_child = first + context->index;
        bound = MAX(bound, label + 1);
    }
    return bound;
}

static void find_alike(Arena *arena, Node *nodes, guint n_nodes, guint n_labels, guint *leaders)
{
    Latest *latest = arena_alloc(arena, n_labels * sizeof(Latest));
    guint *waiting = arena_alloc(arena, n_nodes * sizeof(guint)); /* leaders; at first the root */

    for (guint n_waiting = 1; n_waiting > 0;) {
        guint parent = waiting[--n_waiting];
        guint member = parent;
        do {
            for (guint child = nodes[member].first_child; child;
                 child = nodes[child].next_sibling) {
                Latest *known = &latest[nodes[child].label];
                if (known->leader && known->parent == parent) {
                    nodes[child].next_alike = nodes[known->leader].next_alike;
                    nodes[known->leader].next_alike = child;
                } else {
                    *known = (Latest){parent, child};
                    waiting[n_waiting++] = child;
                }
                leaders[child - 1] = known->leader;
            }
        } while ((member = nodes[member].next_alike));
    }
}

guint *contexts_merge(const GPtrArray *trees, guint *const *labels, StackKey key)
{
    g_auto(Arena) arena = {0};
    guint n_nodes = 1, n_labels = 0, n_stacks = 0;

    FOREACH (const GPtrArray, tree, trees) {
        n_nodes += tree->len;
    }
    Node *nodes = arena_alloc(&arena, n_nodes * sizeof(Node));
    guint *of_leader = arena_alloc(&arena, n_nodes * sizeof(guint)); /* its number, plus 1 */
    guint *numbers = g_new0(guint, n_nodes);

    for (guint i = 0, first = 1; i < trees->len; i++) {
        const GPtrArray *tree = trees->pdata[i];
        guint bound = add_nodes(nodes, first, tree, labels[i], key);
        first += tree->len;
        n_labels = MAX(n_labels, bound);
    }
    find_alike(&arena, nodes, n_nodes, n_labels, numbers);
    for (guint i = 0; i + 1 < n_nodes; i++) {
        guint *number = &of_leader[numbers[i]];
        *number = *number ? *number : ++n_stacks;
        numbers[i] = *number - 1;
    }
    return numbers;
}
