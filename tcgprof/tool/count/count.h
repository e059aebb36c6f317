/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the counting layer must be told, outside the engines. */
#ifndef TCGPROF_COUNT_COUNT_H
#define TCGPROF_COUNT_COUNT_H

#include "count/superblock.h"
#include "symbols/place.h"

/* A thread enters, and leaves, the program's code. */
void count_thread_runs(ThreadId tid);
void count_thread_stops(void);

/* The thread is between superblocks, so a signal from now on is no fault within one. */
void count_between_superblocks(void);

/* The function that called the one in which a thread is stopped, or NULL. */
const Function *count_caller(ThreadId tid);

void count_handler_starts(ThreadId tid);
void count_handler_returned(ThreadId tid);

/* The running thread is ending the process, perhaps by a fault. */
void count_process_ends(void);

void count_superblock_discarded(Superblock *block);

/* Forgets every cost so far. */
void count_zero(void);

#endif
