/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How far the program has run, for the virtual clock and the order of threads. */
#ifndef TCGPROF_COUNT_PROGRESS_H
#define TCGPROF_COUNT_PROGRESS_H

#include "base/support.h"

/*
 * Guest instructions begun in all threads, or host instructions if the program is not QEMU.
 * Instrumented code adds to it, whether or not events are being collected.
 */
extern ULong count_progress;

/* It is kept only if this is set before the program runs. */
extern Bool count_keeps_progress;

#endif
