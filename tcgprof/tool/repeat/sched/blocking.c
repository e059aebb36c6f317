/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/blocking.h"

#include "pub_tool_threadstate.h"

#include "repeat/audit/descriptors.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/sched/futex.h"
#include "repeat/sched/polls.h"
#include "repeat/sched/scheduler.h"
#include "repeat/sched/signals.h"

#define TIMER_ABSTIME 1

/* By ThreadId: when a call that waits for an external event began, in real time, or 0. */
static ULong *waiting_since;

void blocking_start(void)
{
    waiting_since = VG_(calloc)("tcgprof.blocking", VG_N_THREADS, sizeof *waiting_since);
}

static void note_outside_wait(ULong since, Bool for_timer)
{
    if (for_timer) {
        clock_catch_up_with_timers();
    } else {
        clock_waited_outside(clock_real_now() - since);
    }
}

/*
 * If an external event ends a wait early, the clock must show the real time that it took. Otherwise
 * a program that then waits for the rest of the time would never be done.
 */
static WaitEnd wait_for(ThreadId tid, Wait *wait)
{
    ULong since = clock_real_now();
    WaitEnd end = scheduler_wait(tid, wait);
    Bool by_signal = wait->signal && !(signals_expected() & SIGNAL_BIT(wait->signal));
    Bool by_input = False;

    for (UInt i = 0; end == WAIT_READY && i < wait->fd_count; i++) {
        by_input |= wait->fds[i].revents && descriptor_source(wait->fds[i].fd) == SOURCE_OUTSIDE;
    }
    if (by_input) {
        noise_add(NOISE_INPUT);
    }
    if ((by_signal || by_input) && wait->deadline == NEVER) {
        note_outside_wait(since, clock_has_timers());
    } else if (by_signal || by_input) {
        ULong really_left = wait->real_deadline - MIN(wait->real_deadline, clock_real_now());

        clock_follow_real_time(clock_until(wait->deadline - really_left));
        clock_catch_up_with_timers();
    }
    return end;
}

static Bool was_interrupted(WaitEnd end)
{
    return end == WAIT_INTERRUPTED || end == WAIT_NOT_BEGUN;
}

/* Every such call lets the others run, so that a loop of them gets somewhere. */
static void pause_briefly(ThreadId tid)
{
    clock_step();
    scheduler_yield(tid);
}

static Bool sleep(Syscall *call)
{
    Int index = call_index(call, ARG_TIMESPEC);
    const struct vki_timespec *time = call_input(call, index, sizeof *time);
    struct vki_timespec *left = call_output(call, index + 1, sizeof *left);
    Bool absolute = (call_value(call, ARG_FLAGS) & TIMER_ABSTIME) != 0;
    ULong deadline = 0;

    if (index >= 0 && (!clock_deadline_at((Int)call_value(call, ARG_CLOCK), time, &deadline) ||
                       (!absolute && !clock_deadline_after(time, &deadline)))) {
        return False;
    }
    if (deadline <= clock_now()) {
        pause_briefly(call->tid);
        return call_answer(call, 0);
    }

    Wait wait = wait_until(call->tid, deadline);
    WaitEnd end = wait_for(call->tid, &wait);

    if (end == WAIT_INTERRUPTED && left && !absolute) {
        *left = timespec_of(clock_until(deadline));
    }
    return call_answer(call, was_interrupted(end) ? wait_interruption(&wait, end, False) : 0);
}

static Bool poll(Syscall *call)
{
    Wait wait;

    if (!polls_read(call, &wait)) {
        return False;
    }
    if (wait.deadline <= clock_now()) {
        pause_briefly(call->tid);
    }

    WaitEnd end = wait_for(call->tid, &wait);

    VG_(free)(wait.fds);
    polls_report_time(call, &wait);
    if (was_interrupted(end)) {
        return call_answer(call, wait_interruption(&wait, end, False));
    }
    /* epoll_pwait looks for signals only if it may wait. */
    if (!wait.signal || syscall_info(call)->waits != WAITS_EPOLL) {
        polls_drop_timeout(call);
    }
    return False;
}

static Bool await_signal(Syscall *call, Bool *waits)
{
    Wait wait;

    if (!wait_from_call(call, &wait) || (syscall_info(call)->args[0] && !call->args[0])) {
        return False;
    }
    if (scheduler_alone() && !call_value(call, ARG_TIMESPEC)) {
        *waits = True;
        return False;
    }

    WaitEnd end = wait_for(call->tid, &wait);

    if (end == WAIT_TIMED_OUT) {
        pause_briefly(call->tid);
        return call_answer(call, -VKI_EAGAIN);
    }
    return was_interrupted(end) && call_answer(call, wait_interruption(&wait, end, False));
}

static Bool read_may_wait(const Syscall *call)
{
    DescriptorKind source = descriptor_read_by(call);

    if (source != SOURCE_INSIDE && source != SOURCE_OUTSIDE) {
        return False;
    }

    Long mode = core_syscall(__NR_fcntl, call_value(call, ARG_SOURCE), VKI_F_GETFL, 0, 0, 0, 0);

    return !(mode & VKI_O_NONBLOCK) && (mode & VKI_O_ACCMODE) != VKI_O_WRONLY;
}

static Bool await_input(Syscall *call, Bool *waits)
{
    struct vki_pollfd input = {(Int)call_value(call, ARG_SOURCE), POLL_IN, 0};

    if (!read_may_wait(call)) {
        return False;
    }
    /* A terminal or socket can have a timeout of its own, so the kernel does the waiting. */
    if (descriptor_source(input.fd) == SOURCE_OUTSIDE || scheduler_alone()) {
        *waits = True;
        return False;
    }

    Wait wait = wait_until(call->tid, NEVER);

    wait.fds = &input;
    wait.fd_count = 1;

    WaitEnd end = wait_for(call->tid, &wait);

    return was_interrupted(end) && call_answer(call, wait_interruption(&wait, end, True));
}

static Bool intercept(Syscall *call, Bool *waits)
{
    const SyscallInfo *info = syscall_info(call);

    switch (call_value(call, ARG_FLAGS) & info->no_wait ? WAITS_NOT : info->waits) {
    case WAITS_NOT:
        return False;
    case WAITS_FUTEX:
        return futex_call(call, waits);
    case WAITS_TIME:
        return sleep(call);
    case WAITS_SIGNAL:
        return await_signal(call, waits);
    case WAITS_INPUT:
        return await_input(call, waits);
    case WAITS_CHILD:
    case WAITS_PROCESS:
        *waits = True;
        return False;
    default:
        return poll(call);
    }
}

Bool blocking_before_syscall(Syscall *call)
{
    Bool waits = False;

    if (intercept(call, &waits)) {
        return True;
    }
    waiting_since[call->tid] = waits ? clock_real_now() : 0;
    scheduler_enter_kernel(call->tid, waits);
    return False;
}

void blocking_after_syscall(const Syscall *call)
{
    Bool for_child = syscall_info(call)->waits == WAITS_CHILD;

    if (waiting_since[call->tid]) {
        note_outside_wait(waiting_since[call->tid], clock_has_timers() && !for_child);
        waiting_since[call->tid] = 0;
    }
}
