/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each thread's stack, and the part of it that instrumented code keeps beside the thread's
 * registers.
 *
 * While a thread runs, that part is the truth. C code calls thread_load() before it uses the stack,
 * and thread_store() before instrumented code goes on.
 */
#ifndef TCGPROF_COUNT_THREAD_H
#define TCGPROF_COUNT_THREAD_H

#include "count/stack.h"
#include "host/host.h"

typedef struct {
    ULong *slots; /* always those of a context of the function that is running */
    Frame *top;
    ULong block;   /* the serial number of the latest superblock that can fault */
    ULong meter;   /* instructions run in metered functions */
    ULong history; /* the branch predictor's */
} ThreadRegs;

typedef struct {
    ThreadId tid;
    Stack *stack; /* NULL if there is no such thread */
    ThreadRegs *regs;
    Bool collects;
    Bool enters_handler;
    ULong meter_at_entry; /* to tb_gen_code */
    ULong unspent;        /* on translations that were cut short */
} Thread;

/* The one in instrumented code, or NULL. */
extern Thread *thread_running;

Thread *thread_get(ThreadId tid);
Bool thread_exists(ThreadId tid);
void thread_end(ThreadId tid);

CollectState thread_mode(const Thread *thread);
void threads_enable(Bool enabled);
Bool threads_enabled(void);

static inline Addr thread_sp(const Thread *thread)
{
    return VG_(get_SP)(thread->tid);
}

static inline void thread_load(Thread *thread, const ULong *slots)
{
    thread->stack->top = thread->regs->top;
    thread->stack->current = context_of(slots);
}

static inline void thread_store(Thread *thread)
{
    stack_reserve(thread->stack);
    thread->regs->top = thread->stack->top;
    thread->regs->slots = slots_of(thread->stack->current);
}

#endif
