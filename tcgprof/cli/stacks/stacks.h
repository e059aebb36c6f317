/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The call stacks of one profile, or of several matched by name, for exports and flame graphs.
 * They must not outlive the profiles.
 */
#ifndef TCGPROF_STACKS_STACKS_H
#define TCGPROF_STACKS_STACKS_H

#include "names/match.h"
#include "stacks/merge.h"
#include "base/arena.h"

#define STACKS_MAX_PROFILES 12
#define NAME_UNMATCHED "(no symbol)"

typedef struct Stack {
    guint index;                   /* in Stacks.all, where a parent comes before its children */
    struct Stack *parent;          /* NULL for an outermost function */
    const Function *function;      /* in the first profile that has the stack */
    const Function *last_function; /* and in the last */
    const char *name;              /* from g_intern_string() */
    const char *replaces;          /* that of a function which it is called in place of; or NULL */
    gboolean is_inferred;          /* the name is a Match's */
    Phase phase;
    Count *calls; /* these three have one for each profile */
    Count *self;
    Count inclusive[];
} Stack;

typedef struct Stacks {
    GPtrArray *all; /* Stack */
    Arena arena;
} Stacks;

/*
 * Fails if a profile has no stacks, or lacks `event`. `matching` is that of these profiles, or NULL
 * if the caller has none.
 */
Stacks *stacks_new(Profile *const *profiles, guint n_profiles, const Matching *matching,
                   const char *event, StackKey key, GError **error);
void stacks_free(Stacks *stacks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stacks, stacks_free)

/* 1 for an outermost function. */
guint stack_depth(const Stack *stack);

#endif
