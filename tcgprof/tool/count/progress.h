/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far the program has run, for the timeline, the virtual clock and the order of threads. */
#ifndef TCGPROF_COUNT_PROGRESS_H
#define TCGPROF_COUNT_PROGRESS_H

#include "qemu/program.h"
#include "count/thread.h"

/* It is set before the program runs if threads take turns, which needs progress to be exact. */
extern Bool count_takes_turns;

static inline Bool count_keeps_progress(void)
{
    return count_takes_turns || program.mode != QEMU_NONE;
}

#endif
