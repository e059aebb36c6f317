/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "analysis/moves.h"

#include "base/tuple-table.h"

/* Lists each new stack under its callers, up to the first that is not new. The costliest wins. */
static GHashTable *list_arrivals(Arena *arena, const GPtrArray *stacks, guint last)
{
    GHashTable *arrivals = tuple_table_new_borrowing();

    FOREACH (Stack, stack, stacks) {
        if (!stack->inclusive[last] || g_str_equal(stack->name, NAME_UNMATCHED)) {
            continue;
        }
        for (const Stack *up = stack; up->parent && !up->inclusive[0]; up = up->parent) {
            const Tuple *key = TUPLE(up->parent, stack->name, 0);
            const Stack *rival = g_hash_table_lookup(arrivals, key);
            if (!rival || rival->inclusive[last] < stack->inclusive[last]) {
                tuple_table_insert_in(arena, arrivals, key, stack);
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
    g_auto(Arena) arena = {0};
    g_autoptr(GHashTable) arrivals = list_arrivals(&arena, stacks, last);
    g_autofree Stack **moved_to = g_new0(Stack *, stacks->len);

    FOREACH (Stack, stack, stacks) {
        if (stack->parent && moved_to[stack->parent->index]) {
            stack->parent = moved_to[stack->parent->index];
        }
        Stack *base = stack->inclusive[0] && !stack->inclusive[last] ? stack->parent : NULL;
        while (base && !base->inclusive[last]) {
            base = base->parent;
        }
        if (base &&
            (moved_to[stack->index] = g_hash_table_lookup(arrivals, TUPLE(base, stack->name, 0)))) {
            move(stack, moved_to[stack->index], base, last);
        }
    }
}
