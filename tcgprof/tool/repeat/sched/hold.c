/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/hold.h"

#include "base/options.h"
#include "qemu/program.h"
#include "valgrind/threads.h"

#define MOST_HELD 8

typedef struct {
    ThreadId tid;
    UInt word;
} HeldThread;

static HeldThread held[MOST_HELD];
static UInt held_count;
static void (*begin_thread)(ThreadId tid, Bool was_held);

/* QEMU makes its RCU thread again in a forked child, before the guest goes on. */
static Bool just_forked;

void hold_start(void (*begin)(ThreadId tid, Bool was_held))
{
    begin_thread = begin;
}

void hold_thread_created(ThreadId child)
{
    /* In system mode those threads run the guest and its devices. */
    Bool holds = program.mode == QEMU_USER && options.deterministic != DETERMINISTIC_NO &&
                 (!program.started || just_forked) && held_count < MOST_HELD;

    just_forked = False;
    if (holds) {
        held[held_count++] = (HeldThread){child, 0};
    } else {
        begin_thread(child, False);
    }
}

static HeldThread *find(ThreadId tid)
{
    for (UInt i = 0; i < held_count; i++) {
        if (held[i].tid == tid) {
            return &held[i];
        }
    }
    return NULL;
}

void hold_thread_ended(ThreadId tid)
{
    HeldThread *thread = find(tid);

    if (thread) {
        thread->tid = 0;
    }
}

static Bool waits_without_limit(const Syscall *call)
{
    UWord operation = call->args[1] & ~(UWord)(VKI_FUTEX_PRIVATE_FLAG | VKI_FUTEX_CLOCK_REALTIME);

    return call->number == __NR_futex && !call->args[3] &&
           ((UInt)operation == VKI_FUTEX_WAIT || (UInt)operation == VKI_FUTEX_WAIT_BITSET) &&
           core_readable(call->args[0], sizeof(UInt)) &&
           *(const UInt *)call->args[0] == (UInt)call->args[2];
}

void hold_before_syscall(const Syscall *call)
{
    if (held_count == 0 || !waits_without_limit(call)) {
        return;
    }
    for (UInt i = 0; i < held_count; i++) {
        if (held[i].tid) {
            begin_thread(held[i].tid, True);
            core_wake(&held[i].word);
        }
    }
    held_count = 0;
}

void hold_safe_point(ThreadId tid)
{
    for (HeldThread *thread; (thread = find(tid)) && !core_thread_exiting(tid);) {
        core_sleep(tid, &thread->word, NS_PER_SECOND);
    }
}

void hold_threads_ending(void)
{
    for (UInt i = 0; i < held_count; i++) {
        core_wake(&held[i].word);
    }
}

void hold_forked_child(void)
{
    held_count = 0;
    just_forked = True;
}
