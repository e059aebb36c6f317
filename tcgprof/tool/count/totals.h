/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The cost of each thread in each phase, as of the last drain. */
#ifndef TCGPROF_COUNT_TOTALS_H
#define TCGPROF_COUNT_TOTALS_H

#include "count/context.h"

#define ALL_FILES (~0U)

typedef struct {
    ThreadKey thread;
    ULong all[EVENT_KINDS];
    ULong phases[PHASE_KINDS][EVENT_KINDS];
} Totals;

void totals_add(ThreadKey thread, Phase phase, const ULong *cost);

/* Totals, one for each thread that has any, by the threads' numbers. */
const XArray *totals_by_thread(void);

/* Adds up the threads that go to one file, or to ALL_FILES. */
void totals_sum(Totals *sum, UInt file);

void totals_zero(void);

#endif
