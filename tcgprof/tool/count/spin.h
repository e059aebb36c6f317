/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds guest code that waits by spinning. Valgrind runs one thread at a time, so such a thread
 * must hand its turn on: what it waits for cannot happen until it does.
 *
 * A guest may say that it spins, with an instruction such as `pause`. Otherwise a look now and then
 * finds a loop that comes back to the same TB with the same registers. Looks follow from the count
 * of host instructions, so they repeat, and they are the same in both engines.
 */
#ifndef TCGPROF_COUNT_SPIN_H
#define TCGPROF_COUNT_SPIN_H

#include "qemu/tb.h"

/* spin_look() has nothing to do until thread_regs.steps has reached this. */
extern ULong spin_due;

void spin_thread_runs(ThreadId tid);

/* The running thread is at this TB's hint. */
void spin_hinted(const Tb *tb);

/* The running thread hands its turn on. True if no other has run since it last did. */
Bool spin_hands_over_again(void);

/*
 * The running thread is going round a loop, to the start of this TB or, with 0, to other code.
 * True if it spins.
 */
Bool spin_look(Addr tb);

#endif
