/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/blocking.h"

#include "pub_tool_threadstate.h"

#include "repeat/audit/descriptors.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/timers.h"
#include "repeat/sched/futex.h"
#include "repeat/sched/polls.h"
#include "repeat/sched/queue.h"
#include "repeat/sched/scheduler.h"
#include "repeat/sched/signals.h"

enum {
    TIMER_ABSTIME = 1,
    SO_RCVTIMEO = 20,
    SO_SNDTIMEO = 21,
};

static KernelWait *kernel_waits; /* by ThreadId */

void blocking_start(void)
{
    kernel_waits = VG_(calloc)("tcgprof.blocking", VG_N_THREADS, sizeof *kernel_waits);
}

static void note_outside_wait(ULong since, Bool may_be_for_timer)
{
    if (!may_be_for_timer || !timers_catch_up()) {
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

    for (UInt i = 0; end == WAIT_READY && !wait->has_copy && i < wait->fd_count; i++) {
        by_input |= (wait->fds[i].revents & wait->fds[i].events) &&
                    descriptor_source(wait->fds[i].fd) == SOURCE_OUTSIDE;
    }
    if (by_input) {
        noise_add(NOISE_INPUT);
    }
    if ((by_signal || by_input) && wait->deadline == NEVER) {
        note_outside_wait(since, True);
    } else if (by_signal || by_input) {
        ULong really_left = wait->real_deadline - MIN(wait->real_deadline, clock_real_now());

        clock_follow_real_time(clock_until(wait->deadline - really_left));
        timers_catch_up();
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

/* The kernel cannot sleep on some of its clocks. */
static Bool can_sleep_on(Int clock)
{
    static const struct vki_timespec no_time;

    return clock == VKI_CLOCK_REALTIME || clock == VKI_CLOCK_MONOTONIC ||
           core_syscall(__NR_clock_nanosleep, clock, 0, (UWord)&no_time, 0, 0, 0) == 0;
}

static Bool sleep(Syscall *call)
{
    Int index = call_index(call, ARG_TIMESPEC);
    const struct vki_timespec *time = call_input(call, index, sizeof *time);
    struct vki_timespec *left = call_output(call, index + 1, sizeof *left);
    Bool absolute = (call_value(call, ARG_FLAGS) & TIMER_ABSTIME) != 0;
    ULong deadline = 0;

    if (index >= 0 && (!can_sleep_on((Int)call_value(call, ARG_CLOCK)) ||
                       !clock_deadline_at((Int)call_value(call, ARG_CLOCK), time, &deadline) ||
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

static Bool poll(Syscall *call, KernelWait *kernel)
{
    Wait wait;

    if (!polls_read(call, &wait)) {
        return False;
    }
    if (wait.deadline <= clock_now()) {
        pause_briefly(call->tid);
    }

    WaitEnd end = wait_for(call->tid, &wait);

    Bool may_be_taken = end == WAIT_READY && !wait.signal && wait_depends_on_outside(&wait);
    VG_(free)(wait.fds);
    polls_report_time(call, &wait);
    if (was_interrupted(end)) {
        return call_answer(call, wait_interruption(&wait, end, False));
    }
    if (may_be_taken) {
        /* If another process takes what is ready, the kernel waits for the rest of the time. */
        kernel->deadline = wait.deadline;
        polls_set_timeout(call, wait.deadline == NEVER ? NEVER : wait_time_left(&wait));
    } else if (!wait.signal || syscall_info(call)->waits != WAITS_EPOLL) {
        /* epoll_pwait looks for signals only if it may wait. */
        polls_set_timeout(call, 0);
    }
    return False;
}

static Bool await_signal(Syscall *call, KernelWait *kernel)
{
    Wait wait;

    if (!wait_from_call(call, &wait) || (syscall_info(call)->args[0] && !call->args[0])) {
        return False;
    }
    if (scheduler_alone() && !call_value(call, ARG_TIMESPEC)) {
        kernel->is_likely = True;
        return False;
    }

    WaitEnd end = wait_for(call->tid, &wait);

    if (end == WAIT_TIMED_OUT) {
        pause_briefly(call->tid);
        return call_answer(call, -VKI_EAGAIN);
    }
    return was_interrupted(end) && call_answer(call, wait_interruption(&wait, end, False));
}

static Bool is_channel(const Syscall *call, SyscallArg role)
{
    Int index = call_index(call, role);
    DescriptorKind kind = index < 0 ? SOURCE_UNKNOWN : descriptor_source((Int)call->args[index]);

    return kind == SOURCE_INSIDE || kind == SOURCE_OUTSIDE;
}

static Long status_flags(UWord fd)
{
    return core_syscall(__NR_fcntl, fd, VKI_F_GETFL, 0, 0, 0, 0);
}

/* Whether the call has a descriptor in that role, on which it can block. */
static Bool can_block_on(const Syscall *call, SyscallArg role)
{
    return call_index(call, role) >= 0 &&
           !(call_value(call, ARG_FLAGS) & syscall_info(call)->no_wait) &&
           !(status_flags(call_value(call, role)) & VKI_O_NONBLOCK);
}

/* When a call that began at `began` gives up on a socket, or NEVER. */
static ULong socket_deadline(UWord fd, Int option, ULong began)
{
    struct vki_timeval time = {0};
    UInt size = sizeof time;

    core_syscall(__NR_getsockopt, fd, VKI_SOL_SOCKET, option, (UWord)&time, (UWord)&size, 0);
    return time.tv_sec || time.tv_usec
               ? began + MIN((ULong)time.tv_sec, 1ULL << 32) * NS_PER_SECOND + time.tv_usec * 1000
               : NEVER;
}

/* Only the kernel knows every case in which a call fails or returns at once, so it is asked. */
static Long try_without_waiting(const Syscall *call, Int fd)
{
    const UWord *args = call->args;
    Long flags = status_flags(fd);

    core_syscall(__NR_fcntl, fd, VKI_F_SETFL, flags | VKI_O_NONBLOCK, 0, 0, 0);

    Long result = core_syscall(call->number, args[0], args[1], args[2], args[3], args[4], args[5]);

    core_syscall(__NR_fcntl, fd, VKI_F_SETFL, flags, 0, 0, 0);
    return result;
}

/* The program has closed the descriptor, and Valgrind would not let the call use our copy. */
static Long read_from_copy(const Syscall *call, Int copy)
{
    Syscall own = *call;

    own.args[call_index(call, ARG_SOURCE)] = copy;
    return try_without_waiting(&own, copy);
}

static Bool await_input(Syscall *call, KernelWait *kernel)
{
    struct vki_pollfd input = {(Int)call_value(call, ARG_SOURCE), POLL_IN | POLL_UNASKED, 0};
    DescriptorKind source = descriptor_source(input.fd);

    if (!is_channel(call, ARG_SOURCE) || !can_block_on(call, ARG_SOURCE) ||
        (status_flags(input.fd) & VKI_O_ACCMODE) == VKI_O_WRONLY) {
        return False;
    }
    /* Whether a sink that does not block keeps the call from waiting depends on both their kinds.
     */
    if (call_index(call, ARG_SINK) >= 0 && !can_block_on(call, ARG_SINK)) {
        return False;
    }

    Wait wait = wait_until(call->tid, socket_deadline(input.fd, SO_RCVTIMEO, clock_now()));

    /* A terminal can have a timeout of its own, so the kernel does the waiting. */
    if (source == SOURCE_OUTSIDE || (scheduler_alone() && wait.deadline == NEVER)) {
        kernel->is_likely = True;
        kernel->deadline = wait.deadline;
        return False;
    }
    wait.fds = &input;
    wait.fd_count = 1;
    if (wait_descriptors_ready(&wait)) {
        return False;
    }

    /* A writer that is stuck in the kernel can have gone on meanwhile, and its bytes are taken. */
    Long result = try_without_waiting(call, input.fd);

    if (result != -VKI_EAGAIN) {
        return result >= 0 && call_answer(call, result);
    }

    WaitEnd end;

    wait.holds_file = True;
    do {
        end = wait_for(call->tid, &wait);
    } while (end == WAIT_READY && wait.has_copy &&
             (result = read_from_copy(call, input.fd)) == -VKI_EAGAIN);
    wait_drop_copy(&wait);
    if (end == WAIT_TIMED_OUT || (end == WAIT_READY && wait.has_copy)) {
        return call_answer(call, result);
    }
    return was_interrupted(end) &&
           call_answer(call, wait_interruption(&wait, end, wait.deadline == NEVER));
}

/* For another process, which only the kernel can see. */
static void leave_to_kernel(Syscall *call, KernelWait *kernel)
{
    Int index = call_index(call, ARG_DEADLINE);
    struct vki_timespec time;

    kernel->is_likely = True;
    clock_deadline_after(call_input(call, call_index(call, ARG_TIMESPEC), sizeof time),
                         &kernel->deadline);
    if (clock_deadline_at(VKI_CLOCK_REALTIME, call_input(call, index, sizeof time),
                          &kernel->deadline)) {
        time = clock_real_time_at(VKI_CLOCK_REALTIME, kernel->deadline);
        call_replace(call, index, &time, sizeof time);
    }
}

static Bool intercept(Syscall *call, KernelWait *kernel)
{
    const SyscallInfo *info = syscall_info(call);

    switch (call_value(call, ARG_FLAGS) & info->no_wait ? WAITS_NOT : info->waits) {
    case WAITS_NOT:
        return False;
    case WAITS_FUTEX:
        return futex_call(call, kernel);
    case WAITS_TIME:
        return sleep(call);
    case WAITS_SIGNAL:
        return await_signal(call, kernel);
    case WAITS_INPUT:
        return await_input(call, kernel);
    case WAITS_CHILD:
    case WAITS_PROCESS:
        leave_to_kernel(call, kernel);
        return False;
    default:
        return poll(call, kernel);
    }
}

/* Any other call ends by itself, however slow the disk or the machine is. An open can be of a FIFO.
 */
static Bool may_need_others(const Syscall *call)
{
    const SyscallInfo *info = syscall_info(call);

    return is_channel(call, ARG_SOURCE) || is_channel(call, ARG_SINK) ||
           (info->waits != WAITS_NOT && info->waits != WAITS_INPUT) ||
           info->reads == READS_UNKNOWN || info->returns == RETURNS_OPENED ||
           info->returns == RETURNS_PROCESS;
}

static void keep_files(const Syscall *call)
{
    UInt first = call_value(call, ARG_CLOSED);
    const Task *thread;

    for (Word place = 0; call_index(call, ARG_CLOSED) >= 0 && (thread = queue_at(place)); place++) {
        wait_keep_file(thread->wait, first, MAX(first, (UInt)call_value(call, ARG_LAST)));
    }
}

Bool blocking_before_syscall(Syscall *call)
{
    KernelWait *kernel = &kernel_waits[call->tid];

    *kernel = (KernelWait){.deadline = NEVER, .began = clock_now()};
    keep_files(call);
    if (intercept(call, kernel)) {
        return True;
    }
    kernel->real_began = kernel->is_likely ? clock_real_now() : 0;
    scheduler_enter_kernel(call->tid, kernel->is_likely, may_need_others(call));
    return False;
}

static ULong kernel_deadline(const Syscall *call)
{
    const KernelWait *kernel = &kernel_waits[call->tid];

    return kernel->deadline == NEVER && can_block_on(call, ARG_SINK)
               ? socket_deadline(call_value(call, ARG_SINK), SO_SNDTIMEO, kernel->began)
               : kernel->deadline;
}

Bool blocking_has_timeout(const Syscall *call)
{
    return kernel_deadline(call) != NEVER;
}

void blocking_after_syscall(const Syscall *call)
{
    KernelWait kernel = kernel_waits[call->tid];
    Bool for_child = syscall_info(call)->waits == WAITS_CHILD;
    /* From a futex, EAGAIN means that its word has changed. */
    Bool gave_up = (call->result == 0 && polls_is_one(call)) || call->result == -ERROR_TIMED_OUT ||
                   call->result == -ERROR_IN_PROGRESS ||
                   (call->result == -VKI_EAGAIN && syscall_info(call)->waits != WAITS_FUTEX);

    if (gave_up && blocking_has_timeout(call)) {
        clock_jump_to(kernel_deadline(call));
    } else if (kernel.real_began) {
        note_outside_wait(kernel.real_began, !for_child);
    }
}
