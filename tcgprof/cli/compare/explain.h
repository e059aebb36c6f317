/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The largest change between two profiles, followed down the call tree for as long as it stays in
 * one place: the phase, the function that begins it, a callee, and source lines.
 */
#ifndef TCGPROF_COMPARE_EXPLAIN_H
#define TCGPROF_COMPARE_EXPLAIN_H

#include "stacks/stacks.h"

typedef struct ExplainSpec {
    Profile *const *profiles; /* the first is compared with the last; lines need READ_SITES */
    guint n_profiles;
    const char *event;
    guint excluded_phases;    /* a bit for each Phase */
    Count unlisted;           /* the profiles lack stacks cheaper than this times their depth */
    const Matching *matching; /* of the profiles, if the caller has it */
} ExplainSpec;

typedef struct Explanation {
    char *text;       /* a sentence or two */
    GPtrArray *steps; /* each Stack that the text names, outermost first */
    Stacks *stacks;   /* owns them */
    gboolean is_rise;
} Explanation;

/* NULL if no stack moved, or a profile has none. It must not outlive the profiles. */
Explanation *explanation_new(const ExplainSpec *spec);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

#endif
