/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis/moves.h"

static char *key_of(const Stack *above, const Stack *stack)
{
    return g_strdup_printf("%u %s", above->index, stack->name);
}

/* Lists each new stack under its callers, up to the first that is not new. The costliest wins. */
static GHashTable *list_arrivals(const GPtrArray *stacks, guint last)
{
    GHashTable *arrivals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOREACH (Stack, stack, stacks) {
        if (!stack->inclusive[last] || g_str_equal(stack->name, NAME_UNMATCHED)) {
            continue;
        }
        for (const Stack *up = stack; up->parent && !up->inclusive[0]; up = up->parent) {
            g_autofree char *key = key_of(up->parent, stack);
            const Stack *rival = g_hash_table_lookup(arrivals, key);
            if (!rival || rival->inclusive[last] < stack->inclusive[last]) {
                g_hash_table_insert(arrivals, g_steal_pointer(&key), stack);
            }
        }
    }
    return arrivals;
}

/* `base` is above both, and its cost stays as it is. */
static void move(Stack *from, Stack *to, const Stack *base, guint last)
{
    for (guint i = 0; i < last; i++) {
        Count cost = from->inclusive[i];
        for (Stack *up = to; up != base; up = up->parent) {
            up->inclusive[i] = count_sum(up->inclusive[i], cost);
        }
        for (Stack *up = from; up != base; up = up->parent) {
            up->inclusive[i] -= MIN(cost, up->inclusive[i]);
        }
    }
    costs_add(to->self, from->self, last);
    costs_add(to->calls, from->calls, last);
    to->function = from->function;
}

void stacks_follow_moves(GPtrArray *stacks, guint last)
{
    g_autoptr(GHashTable) arrivals = list_arrivals(stacks, last);
    g_autofree Stack **moved_to = g_new0(Stack *, stacks->len);

    FOREACH (Stack, stack, stacks) {
        if (stack->parent && moved_to[stack->parent->index]) {
            stack->parent = moved_to[stack->parent->index];
        }
        Stack *base = stack->inclusive[0] && !stack->inclusive[last] ? stack->parent : NULL;
        while (base && !base->inclusive[last]) {
            base = base->parent;
        }
        g_autofree char *key = base ? key_of(base, stack) : NULL;
        if (key && (moved_to[stack->index] = g_hash_table_lookup(arrivals, key))) {
            move(stack, moved_to[stack->index], base, last);
        }
    }
}
