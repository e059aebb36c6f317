/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/queue.h"

#include "qemu/program.h"
#include "repeat/pin/id-table.h"
#include "repeat/pin/ids.h"
#include "repeat/pin/timers.h"

#define MOST_OVERTAKINGS 32

static XArray *queue;

Task *queue_at(Word index)
{
    return index < array_size(queue) ? list_at(queue, index) : NULL;
}

void queue_set_state(Task *thread, TurnState state)
{
    for (Word i = 0; thread->state != ABSENT && i < array_size(queue); i++) {
        if (list_at(queue, i) == thread) {
            VG_(removeIndexXA)(queue, i);
            break;
        }
    }
    tl_assert(state != WAITING || thread->wait);
    thread->state = state;
    thread->signal_coming = 0;
    thread->yielded = False;
    if (state != ABSENT) {
        list_add(&queue, thread);
    }
}

Task *queue_first(TurnState state)
{
    Task *thread;

    for (Word place = 0; (thread = queue_at(place)); place++) {
        if (thread->state == state) {
            return thread;
        }
    }
    return NULL;
}

Word queue_length(void)
{
    return array_size(queue);
}

Task *queue_first_to_expire(void)
{
    Task *first = NULL;
    Task *thread;

    for (Word place = 0; (thread = queue_at(place)); place++) {
        if (thread->state == WAITING &&
            thread->wait->deadline < (first ? first->wait->deadline : NEVER)) {
            first = thread;
        }
    }
    return first;
}

void queue_end_finished_waits(void)
{
    Task *thread;

    while ((thread = queue_first_to_expire()) && thread->wait->deadline <= clock_now()) {
        queue_set_state(thread, READY);
    }
    for (Word i = 0; i < array_size(queue); i++) {
        thread = list_at(queue, i);
        if (thread->state == WAITING &&
            (wait_time_left(thread->wait) == 0 || wait_descriptors_ready(thread->wait))) {
            queue_set_state(thread, READY);
            i--;
        }
    }
}

static Bool has_children(void)
{
    const UWord any_child = 0x40000000 | 0x01000000 | 4 | 1; /* __WALL WNOWAIT WEXITED WNOHANG */
    vki_siginfo_t info;

    return core_syscall(__NR_waitid, 0, 0, (UWord)&info, any_child, 0, 0) == 0;
}

Bool queue_needs_real_time(void)
{
    Task *thread;

    for (Word place = 0; (thread = queue_at(place)); place++) {
        if (thread->state == OUTSIDE || wait_depends_on_outside(thread->wait)) {
            return True;
        }
    }
    return !clock_is_virtual() || timers_are_running() || ids_is_descendant() || has_children() ||
           id_table_has_living();
}

/*
 * In system mode a piece of I/O passes through several threads. They all go before the vCPU, so
 * that it ends within one quantum whichever of them a real timer has woken meanwhile.
 */
Task *queue_next_holder(void)
{
    static UInt overtakings;
    Task *thread;

    for (Word place = 0; program.mode == QEMU_SYSTEM && (thread = queue_at(place)); place++) {
        if (thread->state == READY && !thread->yielded && overtakings++ < MOST_OVERTAKINGS) {
            return thread;
        }
    }
    overtakings = 0;
    return queue_first(READY);
}

ULong queue_unclaimed_signals(void)
{
    ULong pending = core_pending_signals();
    Task *thread;

    for (Word place = 0; (thread = queue_at(place)); place++) {
        pending &= ~thread->signal_coming;
    }
    return pending;
}

UInt queue_wake(Addr futex, UInt bits, UInt limit, Addr to)
{
    UInt count = 0;

    for (Word i = 0, left = array_size(queue); left > 0 && count < limit; left--) {
        Task *thread = list_at(queue, i);
        Wait *wait = thread->wait;

        if (!wait || wait->woken || wait->futex != futex || !(wait->futex_bits & bits)) {
            i++;
            continue;
        }
        count++;
        wait->futex = to;
        wait->woken = !to;
        queue_set_state(thread, to ? thread->state : READY);
    }
    return count;
}
