/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The direct engine, as engine.c sees it. A host that has none links absent.c in its place. */
#ifndef TCGPROF_ENGINE_DIRECT_DIRECT_H
#define TCGPROF_ENGINE_DIRECT_DIRECT_H

#include "count/origin.h"

/* NULL if the engine is ready; else why it cannot be. */
const HChar *direct_start(void);

void direct_thread_starts(ThreadId tid);

/* Whether the engine runs the instruction at this origin. If not, VEX must. */
Bool direct_accepts(const Origin *origin);

/*
 * Runs the running thread from its instruction pointer, until an instruction that VEX must run or
 * the end of its time slice. Returns the address at which it is to go on.
 */
Addr direct_run(void);

#endif
