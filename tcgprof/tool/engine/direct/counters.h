/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code that counts: exits, and what the predictor misses. It needs both borrowed registers. */
#ifndef TCGPROF_ENGINE_DIRECT_COUNTERS_H
#define TCGPROF_ENGINE_DIRECT_COUNTERS_H

#include "engine/direct/traces.h"

/* Whether code that is emitted from now on adds to exits' slots. It keeps the steps regardless. */
extern Bool counters_wanted;

void counters_start(void);

static inline Mem slot_at(UInt slot)
{
    return mem_at(SLOTS, slot * sizeof(ULong));
}

void counters_emit_exit(const Exit *exit, Bool may_change_flags);

/* Counts the exit as many times as rcx says. */
void counters_emit_passes(const Exit *exit);

/* With --branch-sim=yes, these run the predictor. The second has the target in SCRATCH, and keeps
 * it. */
void counters_emit_branch(Addr insn, Bool is_taken, UInt miss_slot);
void counters_emit_indirect(Addr insn, UInt miss_slot);

#endif
