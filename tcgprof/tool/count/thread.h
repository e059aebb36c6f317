/*
 * Each thread's stack, and the part of it that generated code keeps beside the thread's registers.
 *
 * While a thread runs, that part is the truth. C code calls thread_load() before it uses the stack,
 * and thread_store() before generated code goes on.
 */
#ifndef TCGPROF_COUNT_THREAD_H
#define TCGPROF_COUNT_THREAD_H

#include "base/amd64/host.h"
#include "count/stack.h"

typedef struct {
    ULong *slots; /* always those of a context of the function that is running */
    Frame *top;
    ULong block;   /* the serial number of the latest block that can fault */
    ULong meter;   /* instructions run in metered functions */
    ULong history; /* the branch predictor's */
} Live;

#define LIVE(field) (HOST_REGISTERS_BYTES + (Int)offsetof(Live, field))

typedef struct {
    ThreadId tid;
    Stack *stack; /* NULL if there is no such thread */
    void *registers;
    Live *live;
    Bool collects;
    Bool enters_handler;
    ULong meter_at_entry; /* to tb_gen_code */
    ULong unspent;        /* on translations that were cut short */
} Thread;

/* The one in generated code, or NULL. */
extern Thread *thread_running;

Thread *thread_get(ThreadId tid);
Bool thread_exists(ThreadId tid);
void thread_end(ThreadId tid);

Mode thread_mode(const Thread *thread);
void threads_enable(Bool enabled);
Bool threads_enabled(void);

static inline Addr thread_sp(const Thread *thread)
{
    return host_get(thread->registers, HOST_SP);
}

static inline void thread_load(Thread *thread, const ULong *slots)
{
    thread->stack->top = thread->live->top;
    thread->stack->current = context_of(slots);
}

static inline void thread_store(Thread *thread)
{
    stack_reserve(thread->stack);
    thread->live->top = thread->stack->top;
    thread->live->slots = slots_of(thread->stack->current);
}

#endif
