/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/moves.h"

#include <string.h>

#include "base/tuple-table.h"

#define CALLS_ALIKE_PARTS 20 /* two counts of calls are alike within one part in so many */

/*
 * Lists each new stack under its callers, up to the first that is not new, or under NULL if all are
 * new. The costliest wins.
 */
static GHashTable *list_arrivals(Arena *arena, const GPtrArray *stacks, guint last)
{
    GHashTable *arrivals = tuple_table_new_borrowing();

    FOREACH (Stack, stack, stacks) {
        if (!stack->inclusive[last] || g_str_equal(stack->name, NAME_UNMATCHED)) {
            continue;
        }
        for (const Stack *up = stack; up && !up->inclusive[0]; up = up->parent) {
            const Tuple *key = TUPLE(up->parent, stack->name, stack->phase);
            const Stack *rival = g_hash_table_lookup(arrivals, key);
            if (!rival || rival->inclusive[last] < stack->inclusive[last]) {
                tuple_table_insert_in(arena, arrivals, key, stack);
            }
        }
    }
    return arrivals;
}

/* `base` is above both, and its cost stays as it is. It is NULL if nothing is. */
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

static gboolean can_be_renamed(const Stack *stack)
{
    return stack->parent && !stack->function->is_jit && !g_str_equal(stack->name, NAME_UNMATCHED);
}

/* The new functions below each stack that is not new: Stack -> GSList. */
static GHashTable *list_newcomers(const GPtrArray *stacks, guint last)
{
    GHashTable *newcomers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);

    FOREACH (Stack, stack, stacks) {
        if (!stack->inclusive[0] && stack->calls[last] && stack->parent &&
            stack->parent->inclusive[0] && can_be_renamed(stack)) {
            gpointer others = NULL;
            g_hash_table_steal_extended(newcomers, stack->parent, NULL, &others);
            g_hash_table_insert(newcomers, stack->parent, g_slist_prepend(others, stack));
        }
    }
    return newcomers;
}

/* The length of what two names share at their starts, or else at their ends if that is more. */
static gsize likeness(const char *a, const char *b)
{
    gsize a_length = strlen(a), b_length = strlen(b), start = 0, end = 0;

    while (a[start] && a[start] == b[start]) {
        start++;
    }
    while (end < MIN(a_length, b_length) && a[a_length - 1 - end] == b[b_length - 1 - end]) {
        end++;
    }
    return MAX(start, end);
}

/* The newcomer that is called as often as `gone` was, and has half of its name; or NULL. */
static Stack *find_successor(const GSList *newcomers, const Stack *gone, guint last)
{
    gsize most = strlen(gone->name) / 2;
    Stack *best = NULL;

    for (; newcomers; newcomers = newcomers->next) {
        Stack *stack = newcomers->data;
        Count apart =
            MAX(stack->calls[last], gone->calls[0]) - MIN(stack->calls[last], gone->calls[0]);
        if (!stack->calls[0] && apart <= gone->calls[0] / CALLS_ALIKE_PARTS &&
            likeness(stack->name, gone->name) > most) {
            most = likeness(stack->name, gone->name);
            best = stack;
        }
    }
    return best;
}

void stacks_follow_moves(GPtrArray *stacks, guint last)
{
    g_auto(Arena) arena = {0};
    g_autoptr(GHashTable) arrivals = list_arrivals(&arena, stacks, last);
    g_autoptr(GHashTable) newcomers = list_newcomers(stacks, last);
    g_autofree Stack **moved_to = g_new0(Stack *, stacks->len);

    FOREACH (Stack, stack, stacks) {
        if (stack->parent && moved_to[stack->parent->index]) {
            stack->parent = moved_to[stack->parent->index];
        }
        if (!stack->inclusive[0] || stack->inclusive[last]) {
            continue;
        }
        Stack *base = stack->parent;
        while (base && !base->inclusive[last]) {
            base = base->parent;
        }
        Stack *to = g_hash_table_lookup(arrivals, TUPLE(base, stack->name, stack->phase));
        if (base && !to && base == stack->parent && can_be_renamed(stack) &&
            (to = find_successor(g_hash_table_lookup(newcomers, base), stack, last))) {
            to->replaces = stack->name;
        }
        if ((moved_to[stack->index] = to)) {
            move(stack, to, base, last);
        }
    }
}
