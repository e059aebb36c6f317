/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The call stacks of one profile, or of two matched by name, for exports and flame graphs.
 * The array owns its stacks, and must not outlive the profiles.
 */
#ifndef TCGPROF_ANALYSIS_STACKS_H
#define TCGPROF_ANALYSIS_STACKS_H

#include "format/profile.h"

#define STACKS_MAX_PROFILES 2

typedef struct Stack {
    guint index;          /* in the array, where a parent comes before its children */
    struct Stack *parent; /* NULL for an outermost function */
    const Function *function;
    char *name;
    Phase phase;
    Count self[STACKS_MAX_PROFILES];
    Count inclusive[STACKS_MAX_PROFILES];
} Stack;

typedef enum StackKey {
    STACKS_BY_NAME,  /* contexts that differ only in phase are one stack, with PHASE_NONE */
    STACKS_BY_PHASE, /* they stay apart */
} StackKey;

/* Fails if a profile has no stacks, or lacks `event`. */
GPtrArray *stacks_new(Profile *const *profiles, guint n_profiles, const char *event, StackKey key,
                      GError **error);

/* Merges the cheapest stacks into their parents, until at most `most` are left under the roots. */
void stacks_prune(GPtrArray *stacks, guint most);

#endif
