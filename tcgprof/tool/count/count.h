/* What the counting layer must be told, outside generated code. */
#ifndef TCGPROF_COUNT_COUNT_H
#define TCGPROF_COUNT_COUNT_H

#include "base/support.h"

/* A thread enters, and leaves, generated code. */
void count_thread_runs(ThreadId tid);
void count_thread_stops(ThreadId tid);

/* The thread is between blocks, so a signal from now on is no fault within one. */
void count_between_blocks(ThreadId tid);

void count_handler_starts(ThreadId tid);
void count_handler_returned(ThreadId tid);

/* The running thread is ending the process, perhaps by a fault. */
void count_process_ends(void);

void count_block_discarded(Addr address);

/* Forgets every cost so far. */
void count_zero(void);

#endif
