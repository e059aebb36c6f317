/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Handing the running thread's stack between an engine and C code.
 *
 * While a thread runs, `thread_regs` is the truth. C code calls thread_load() before it uses a
 * stack or moves slots, and thread_store() before the engine goes on. Both do nothing if no thread
 * runs.
 */
#ifndef TCGPROF_COUNT_RUNNING_H
#define TCGPROF_COUNT_RUNNING_H

#include "count/thread.h"

static inline void thread_load(void)
{
    if (thread_running) {
        thread_running->stack->top = thread_regs.top;
        thread_running->stack->current = context_of(thread_regs.slots);
    }
}

void thread_store(void);

#endif
