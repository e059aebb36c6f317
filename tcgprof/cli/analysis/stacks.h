/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The call stacks of one profile, or of several matched by name, for exports and flame graphs.
 * The array owns its stacks, and must not outlive the profiles.
 */
#ifndef TCGPROF_ANALYSIS_STACKS_H
#define TCGPROF_ANALYSIS_STACKS_H

#include "format/profile.h"

#define STACKS_MAX_PROFILES 12
#define NAME_UNMATCHED "(no symbol)"

typedef struct Stack {
    guint index;                   /* in the array, where a parent comes before its children */
    struct Stack *parent;          /* NULL for an outermost function */
    const Function *function;      /* in the first profile that has the stack */
    const Function *last_function; /* and in the last */
    const char *name;              /* from g_intern_string() */
    gboolean is_inferred;          /* the name is a Match's */
    Phase phase;
    Count *calls; /* these three have one for each profile */
    Count *self;
    Count inclusive[];
} Stack;

typedef enum StackKey {
    STACKS_BY_NAME,   /* contexts that differ only in phase are one stack, with PHASE_NONE */
    STACKS_BY_PHASE,  /* they stay apart */
    STACKS_IN_PHASES, /* a stack begins where its phase does, whoever called it */
} StackKey;

/* Fails if a profile has no stacks, or lacks `event`. */
GPtrArray *stacks_new(Profile *const *profiles, guint n_profiles, const char *event, StackKey key,
                      GError **error);

/* 1 for an outermost function. */
guint stack_depth(const Stack *stack);

#endif
