/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which contexts, of one profile or of several, are the same call stack. */
#ifndef TCGPROF_STACKS_MERGE_H
#define TCGPROF_STACKS_MERGE_H

#include "base/arena.h"
#include "format/profile.h"

typedef enum StackKey {
    STACKS_BY_NAME,   /* contexts that differ only in phase are one stack, with PHASE_NONE */
    STACKS_BY_PHASE,  /* they stay apart */
    STACKS_IN_PHASES, /* a stack begins where its phase does, whoever called it */
    STACKS_TO_KEEP, /* the same for a baseline: with neither guest stacks nor namesakes' sources */
} StackKey;

/* The context whose stack is the parent of this one's, or NULL. */
static inline const Context *context_above(const Context *context, StackKey key)
{
    const Context *parent = context->parent;

    return key >= STACKS_IN_PHASES && parent && parent->phase != context->phase ? NULL : parent;
}

/* Whether only some have guest stacks. Only their STACKS_IN_PHASES are then alike. */
gboolean profiles_mix_stacks(Profile *const *profiles, guint n_profiles);

/*
 * For each profile, an array of the Context that its stacks are made of. In phases, guest stacks
 * are dropped unless all have them. Such copies live in `arena`, and
 * have no `inclusive`.
 */
GPtrArray *context_trees(Arena *arena, Profile *const *profiles, guint n_profiles, StackKey key);

/*
 * The number of each context's stack, tree after tree. Stacks are numbered from 0, as they
 * first appear. `labels[i]` has a small number for each function of profile i, by its index, which
 * is the same for those that are one frame. The caller frees the result.
 */
guint *contexts_merge(const GPtrArray *trees, guint *const *labels, StackKey key);

#endif
