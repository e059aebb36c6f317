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

enum {
    POLL_IN = 1,
    TIME_IS_ABSOLUTE = 1,
    MESSAGE_NO_WAIT = 0x40,
    WAIT_NO_HANG = 1,
    LOCK_NO_WAIT = 4,
};

/* By ThreadId: when a call that waits for the outside began, in real time, or 0. */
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
 * If the outside ends a wait early, the clock must show the real time that it took. Otherwise a
 * program that then waits for the rest of the time would never be done.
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

static Bool sleep(Syscall *call, Int clock, UWord flags, UInt time_index)
{
    const struct vki_timespec *time = call_input(call, time_index, sizeof *time);
    struct vki_timespec *left = call_output(call, time_index + 1, sizeof *left);
    Bool absolute = (flags & TIME_IS_ABSOLUTE) != 0;
    ULong deadline;

    if (!clock_deadline_at(clock, time, &deadline) ||
        (!absolute && !clock_deadline_after(time, &deadline))) {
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
    if (!wait.signal || call->number != __NR_epoll_pwait) {
        polls_drop_timeout(call);
    }
    return False;
}

/* pause, rt_sigsuspend and rt_sigtimedwait. */
static Bool await_signal(Syscall *call, Bool *waits)
{
    const ULong *set = call_input(call, 0, sizeof *set);
    const struct vki_timespec *time = call_input(call, 2, sizeof *time);
    Bool timed = call->number == __NR_rt_sigtimedwait && call->args[2];
    ULong deadline = NEVER;

    if ((call->number != __NR_pause && !set) || (timed && !clock_deadline_after(time, &deadline))) {
        return False;
    }
    if (scheduler_alone() && !timed) {
        *waits = True;
        return False;
    }

    Wait wait = wait_until(call->tid, deadline);

    wait.blocked = call->number == __NR_rt_sigsuspend ? *set : wait.blocked;
    wait.accepted = call->number == __NR_rt_sigtimedwait ? *set : 0;
    wait.always_blocked |= wait.accepted;

    WaitEnd end = wait_for(call->tid, &wait);

    if (end == WAIT_TIMED_OUT) {
        pause_briefly(call->tid);
        return call_answer(call, -VKI_EAGAIN);
    }
    return was_interrupted(end) && call_answer(call, wait_interruption(&wait, end, False));
}

static Bool read_may_wait(const Syscall *call)
{
    Source source = descriptor_source((Int)call->args[0]);
    UWord flags = call->number == __NR_recvmsg ? call->args[2] : call->args[3];
    Bool has_flags = call->number == __NR_recvfrom || call->number == __NR_recvmsg ||
                     call->number == __NR_recvmmsg;

    if ((source != SOURCE_INSIDE && source != SOURCE_OUTSIDE) ||
        (has_flags && (flags & MESSAGE_NO_WAIT)) ||
        (call->number == __NR_read && call->args[2] == 0)) {
        return False;
    }

    Long mode = core_syscall(__NR_fcntl, call->args[0], VKI_F_GETFL, 0, 0, 0, 0);

    return !(mode & VKI_O_NONBLOCK) && (mode & VKI_O_ACCMODE) != VKI_O_WRONLY;
}

static Bool await_input(Syscall *call, Bool *waits)
{
    struct vki_pollfd input = {(Int)call->args[0], POLL_IN, 0};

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

static Bool waits_for_other_process(const Syscall *call)
{
    switch (call->number) {
    case __NR_wait4:
        return !(call->args[2] & WAIT_NO_HANG);
    case __NR_waitid:
        return !(call->args[3] & WAIT_NO_HANG);
    case __NR_flock:
        return !(call->args[1] & LOCK_NO_WAIT);
    case __NR_fcntl:
        return (Int)call->args[1] == VKI_F_SETLKW || (Int)call->args[1] == VKI_F_OFD_SETLKW;
    case __NR_msgrcv:
    case __NR_semop:
    case __NR_semtimedop:
    case __NR_mq_timedreceive:
        return True;
    default:
        return False;
    }
}

static Bool intercept(Syscall *call, Bool *waits)
{
    switch (call->number) {
    case __NR_futex:
        return futex_call(call, waits);
    case __NR_nanosleep:
        return sleep(call, VKI_CLOCK_MONOTONIC, 0, 0);
    case __NR_clock_nanosleep:
        return sleep(call, (Int)call->args[0], call->args[1], 2);
    case __NR_sched_yield:
        pause_briefly(call->tid);
        return call_answer(call, 0);
    case __NR_pause:
    case __NR_rt_sigsuspend:
    case __NR_rt_sigtimedwait:
        return await_signal(call, waits);
    default:
        *waits = waits_for_other_process(call);
        return call_polls(call) ? poll(call) : call_reads(call) && await_input(call, waits);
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
    Bool for_child = call->number == __NR_wait4 || call->number == __NR_waitid;

    if (waiting_since[call->tid]) {
        note_outside_wait(waiting_since[call->tid], clock_has_timers() && !for_child);
        waiting_since[call->tid] = 0;
    }
}
