/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One phase of a run, as a profile of its own. */
#ifndef TCGPROF_FORMAT_SLICE_H
#define TCGPROF_FORMAT_SLICE_H

#include "format/profile.h"

/* Stands for the file, and the inlined function, of a cost that the contexts cannot split so. */
#define NAME_SHARED "(not split within a phase)"

/*
 * A new profile with the contexts of `phase`, and those that lead to them with no cost of their
 * own. Its totals are the phase's. A function keeps its lines and inlined functions if it ran in no
 * other phase. The records about guest instructions, TBs and causes are left out.
 */
Profile *profile_slice(Profile *whole, Phase phase, GError **error);

#endif
