/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far the program has run, for the timeline, the virtual clock and the order of threads. */
#ifndef TCGPROF_COUNT_PROGRESS_H
#define TCGPROF_COUNT_PROGRESS_H

#include "qemu/program.h"

/*
 * Guest instructions begun in all threads, or host instructions if the program is not QEMU.
 * Instrumented code adds to it, whether or not events are being collected.
 */
extern ULong count_progress;

/* It is set before the program runs if threads take turns, which needs progress to be exact. */
extern Bool count_takes_turns;

static inline Bool count_keeps_progress(void)
{
    return count_takes_turns || program.mode != QEMU_NONE;
}

#endif
