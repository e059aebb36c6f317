/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Totals by phase, for a profile or a summary. */
#ifndef TCGPROF_OUTPUT_TOTALS_H
#define TCGPROF_OUTPUT_TOTALS_H

#include "qemu/phase.h"

#define ALL_THREADS (~0U)

typedef struct {
    ULong all[EVENT_KINDS];
    ULong phases[PHASE_KINDS][EVENT_KINDS];
} Totals;

/* Adds what has been settled. */
void totals_add(Totals *totals, UInt thread);

#endif
