/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a thread in the code cache, and does in C whatever makes the code stop. */
#ifndef TCGPROF_ENGINE_DIRECT_RUN_H
#define TCGPROF_ENGINE_DIRECT_RUN_H

#include "base/support.h"

/* NULL if the engine is ready; else why it cannot be. */
const HChar *run_start(void);

/*
 * Runs the running thread from its instruction pointer, until an instruction that VEX must run or
 * the end of its time slice. Returns the address at which it is to go on.
 */
Addr run_thread(void);

#endif
