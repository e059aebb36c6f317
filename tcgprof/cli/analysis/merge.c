/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The children of one stack's contexts are sorted into stacks together, so the label alone tells
 * them apart. That needs no hash table, whose misses would be most of the work on a boot.
 */
#include "analysis/merge.h"

#include "base/arena.h"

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

/* Returns a bound on the labels. */
static guint add_nodes(Node *nodes, guint first, const Profile *profile, const guint *labels,
                       StackKey key)
{
    guint bound = 0;

    FOREACH (const Context, context, profile->contexts) {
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

guint *contexts_merge(Profile *const *profiles, guint n_profiles, guint *const *labels,
                      StackKey key)
{
    g_auto(Arena) arena = {0};
    guint n_nodes = 1, n_labels = 0, n_stacks = 0;

    for (guint i = 0; i < n_profiles; i++) {
        n_nodes += profiles[i]->contexts->len;
    }
    Node *nodes = arena_alloc(&arena, n_nodes * sizeof(Node));
    guint *of_leader = arena_alloc(&arena, n_nodes * sizeof(guint)); /* its number, plus 1 */
    guint *numbers = g_new0(guint, n_nodes);

    for (guint i = 0, first = 1; i < n_profiles; first += profiles[i++]->contexts->len) {
        guint bound = add_nodes(nodes, first, profiles[i], labels[i], key);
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
