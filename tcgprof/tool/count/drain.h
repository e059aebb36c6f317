/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Moves the cost and the calls of the contexts into the tables that a profile is written from: the
 * tree of stacks, the call graph, the accounts and the totals. Since all come from the same
 * numbers, they cannot disagree.
 */
#ifndef TCGPROF_COUNT_DRAIN_H
#define TCGPROF_COUNT_DRAIN_H

#include "base/support.h"

/* Afterwards no context has a cost. It can be done at any time, and frees nothing. */
void drain_all(void);

/* The same once all slots are released, but a call whose label is still provisional keeps its cost,
 * and is pinned. */
void drain_before_sweep(void);

/* Brings the timeline up to date, in the midst of a run. Returns how many contexts had a cost. */
Word drain_for_timeline(void);

/* Empties the contexts and those tables. */
void drain_zero(void);

#endif
