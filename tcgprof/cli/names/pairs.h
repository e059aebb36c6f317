/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Which function of one build is which function of another, where either has no symbol.
 *
 * Functions that both builds name are fixed points. From them, pairs spread along calls: two
 * functions are paired when they have paired neighbours, much the same counts, and no rival that
 * comes close. A function in doubt is left without a partner.
 */
#ifndef TCGPROF_NAMES_PAIRS_H
#define TCGPROF_NAMES_PAIRS_H

#include "format/profile.h"

typedef struct Partner {
    const Function *function; /* in the other profile, or NULL */
    gboolean is_absent;       /* its callers' partners call nothing that could be it */
} Partner;

/* Each array has one Partner for each function, by index. The caller frees them. */
void pair_functions(const Profile *old, const Profile *new, Partner **of_old, Partner **of_new);

#endif
