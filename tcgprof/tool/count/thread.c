/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/thread.h"

#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/options.h"
#include "qemu/vcpu.h"

ThreadRegs thread_regs;
Thread *thread_running;

static Thread *threads;
static Bool switched;
static UInt born;
static const HChar *names[THREADS_APART + 1]; /* by number */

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
        born++;
        *thread = (Thread){.tid = tid,
                           .number = MIN(born, THREADS_APART + 1),
                           .collects = options.collect_atstart};
        thread->stack = stack_new(thread_mode(thread));
    }
    return thread;
}

void thread_end(ThreadId tid)
{
    if (thread_exists(tid)) {
        stack_free(threads[tid].stack);
        threads[tid].stack = NULL;
        if (threads[tid].guest_stack) {
            stack_free(threads[tid].guest_stack);
        }
    }
}

void threads_forked(ThreadId tid)
{
    const HChar *name =
        thread_get(tid)->number <= THREADS_APART ? names[threads[tid].number] : NULL;

    for (ThreadId other = 1; other < VG_N_THREADS; other++) {
        if (other != tid) {
            thread_end(other);
        }
    }
    VG_(memset)(names, 0, sizeof names);
    threads[tid].number = born = 1;
    names[1] = name;
}

UInt threads_born(void)
{
    return born;
}

void thread_set_name(ThreadId tid, const HChar *name)
{
    if (thread_get(tid)->number <= THREADS_APART) {
        names[threads[tid].number] = name[0] ? name_intern(name) : NULL;
    }
}

const HChar *thread_name(UInt number)
{
    return number > THREADS_APART ? "(later threads)"
           : names[number]        ? names[number]
                                  : name_printf("%u", number);
}

void threads_pin(void)
{
    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        for (UInt i = 0; thread_exists(tid) && i < threads[tid].provisional_count; i++) {
            threads[tid].provisional[i]->pinned = True;
        }
    }
}

Mode thread_base_mode(const Thread *thread)
{
    return (Mode){
        .thread = {thread->number, options.separate_threads ? thread->tid : 0},
        .guest_process = vcpu_at(thread->vcpu)->guest_process,
        .vcpu = thread->vcpu,
        .enabled = threads_enabled(),
        .collects = thread->collects,
    };
}

Mode thread_mode(const Thread *thread)
{
    Mode mode = thread_base_mode(thread);

    mode.labels = thread->aftermath;
    return mode;
}

void threads_enable(Bool enabled)
{
    switched = enabled != options.instr_atstart;
}

Bool threads_enabled(void)
{
    return options.instr_atstart != switched;
}

static Function *guest_caller(const Frame *frame)
{
    Function *function = context_of(frame->caller.slots)->function;

    return function->kind == FUNCTION_TCG ? function : NULL;
}

void guest_frame_left(Thread *thread, const Frame *frame)
{
    if (guest_caller(frame)) {
        *(thread == thread_running ? &thread_regs.last_guest : &thread->last_guest) =
            guest_caller(frame)->code->id;
    }
}

Function *guest_responsible(const Thread *thread)
{
    for (const Frame *frame = thread->stack->top; frame > thread->stack->frames; frame--) {
        if (guest_caller(frame)) {
            return guest_caller(frame);
        }
    }
    return thread_regs.last_guest ? code_by_id(thread_regs.last_guest)->function : NULL;
}
