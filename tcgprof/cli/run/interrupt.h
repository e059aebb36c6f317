/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Surviving Ctrl-C, SIGTERM and SIGHUP for long enough to save a profile or to tidy up. */
#ifndef TCGPROF_RUN_INTERRUPT_H
#define TCGPROF_RUN_INTERRUPT_H

#include "run/run.h"

/* From now on these signals are noted and interrupt run_wait_any(), instead of ending us. */
void interrupt_catch(void);

/* They end us again. */
void interrupt_release(void);

/* The last signal that was caught, or 0. */
int interrupt_signal(void);

/*
 * Waits for one run, showing progress on a terminal. The first interruption is passed on to the
 * command, so that it leaves a profile; the next kills it.
 */
const RunResult *run_finish(Run *run);

#endif
