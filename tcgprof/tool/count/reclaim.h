/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps slots in step with translated code, and within bounds. Both can move any slots. */
#ifndef TCGPROF_COUNT_RECLAIM_H
#define TCGPROF_COUNT_RECLAIM_H

#include "count/superblock.h"

void reclaim_add_superblock(Superblock *block);

/* Releases slots and frees contexts if there are too many. Only stacks may hold contexts. */
void reclaim_tidy(void);

/* The same after an interval in which only so many contexts ran, if most of them are idle. */
void reclaim_idle(Word busy_contexts);

/* Settles and frees the slots of every context that is on no stack. */
void reclaim_slots(void);

#endif
