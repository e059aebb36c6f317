/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each thread's stack, and the part of the running thread's that the engines keep.
 *
 * While a thread runs, that part is the truth. C code calls thread_load() before it uses a stack or
 * moves slots, and thread_store() before the engine goes on.
 */
#ifndef TCGPROF_COUNT_THREAD_H
#define TCGPROF_COUNT_THREAD_H

#include "count/stack.h"
#include "host/host.h"

typedef struct {
    ULong *slots; /* always those of a context of the function that is running */
    Frame *top;
    const Superblock *block; /* the one that a fault would be in, if the engine has said */
    ULong steps;             /* host instructions completed in all threads, counted or not */
    ULong last_guest;        /* the id of the guest function that last left generated code, or 0 */
    Int guest_transfer;      /* see guest-stack.h */
} ThreadRegs;

extern ThreadRegs thread_regs;

typedef struct Thread {
    ThreadId tid;
    Stack *stack;       /* NULL if there is no such thread */
    Stack *guest_stack; /* NULL without --guest-stacks=yes, and until it runs guest code */
    Int guest_transfer;
    Bool in_guest_stub;
    Bool collects;
    Bool enters_handler;
    ULong last_guest;
    ULong steps;          /* see thread_steps() */
    ULong steps_at_entry; /* to tb_gen_code */
    ULong unspent;        /* on translations that were cut short */
} Thread;

/* The one in the program's code, or NULL. */
extern Thread *thread_running;

Thread *thread_get(ThreadId tid);
Bool thread_exists(ThreadId tid);
void thread_end(ThreadId tid);

CollectState thread_mode(const Thread *thread);
void threads_enable(Bool enabled);
Bool threads_enabled(void);

/*
 * Under QEMU, the host instructions that the thread has completed. Those of a signal handler are
 * taken out again when it is left, so the difference across a call is that call's inclusive Ir.
 */
static inline ULong thread_steps(const Thread *thread)
{
    return thread->steps + (thread == thread_running ? thread_regs.steps : 0);
}

static inline Addr thread_sp(const Thread *thread)
{
    return VG_(get_SP)(thread->tid);
}

/* Both do nothing if no thread runs. */
static inline void thread_load(void)
{
    if (thread_running) {
        thread_running->stack->top = thread_regs.top;
        thread_running->stack->current = context_of(thread_regs.slots);
    }
}

void thread_store(void);

#endif
