/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Corrects the counts when code stops half way. A superblock is counted only when it is left, and a
 * guest instruction is counted when it begins, but only what completes is to be counted.
 */
#ifndef TCGPROF_COUNT_ABANDON_H
#define TCGPROF_COUNT_ABANDON_H

#include "count/thread.h"

/* If the fault is within the superblock, credits the instructions before it. */
void abandon_superblock(Context *context, const Superblock *block, Addr fault);

/* A frame will never be resumed. `after_signal`: a signal's frame lay above it. */
void abandon_frame(const Frame *frame, Bool after_signal);

/* The costs were zeroed, so what is taken back from now on may never have been in them. */
void abandon_note_zeroing(void);

#endif
