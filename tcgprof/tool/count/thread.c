/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/thread.h"

#include "pub_tool_threadstate.h"

#include "base/options.h"
#include "count/observer.h"
#include "count/reclaim.h"

ThreadRegs thread_regs;
Thread *thread_running;

static Thread *threads;
static Bool switched;

Bool thread_exists(ThreadId tid)
{
    return threads && threads[tid].stack;
}

Thread *thread_get(ThreadId tid)
{
    if (!threads) {
        threads = VG_(calloc)("tcgprof.threads", VG_N_THREADS, sizeof *threads);
    }

    Thread *thread = &threads[tid];

    if (!thread->stack) {
        *thread = (Thread){.tid = tid, .collects = options.collect_atstart};
        thread->stack = stack_new(thread_mode(thread));
    }
    return thread;
}

void thread_end(ThreadId tid)
{
    if (thread_exists(tid)) {
        for (UInt i = 0; observers[i]; i++) {
            if (observers[i]->ended) {
                observers[i]->ended(&threads[tid]);
            }
        }
        stack_free(threads[tid].stack);
        threads[tid].stack = NULL;
        if (threads[tid].guest_stack) {
            stack_free(threads[tid].guest_stack);
        }
    }
}

CollectState thread_mode(const Thread *thread)
{
    return (CollectState){options.separate_threads ? thread->tid : 0, threads_enabled(),
                          thread->collects};
}

void threads_enable(Bool enabled)
{
    switched = enabled != options.instr_atstart;
}

Bool threads_enabled(void)
{
    return options.instr_atstart != switched;
}

/* Every new context is followed by this, so that sweeps come at the same points in both engines. */
void thread_store(void)
{
    if (thread_running) {
        Stack *stack = thread_running->stack;

        reclaim_tidy();
        stack_reserve(stack);
        thread_regs.top = stack->top;
        thread_regs.slots = slots_of(stack->current);
    }
}
