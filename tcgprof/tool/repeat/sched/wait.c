/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/wait.h"

#include "pub_tool_libcfile.h"

#include "repeat/audit/descriptors.h"
#include "repeat/calls.h"
#include "repeat/sched/signals.h"

Wait wait_until(ThreadId tid, ULong deadline)
{
    ULong blocked = core_blocked_signals(tid);

    return (Wait){
        .deadline = deadline,
        .real_deadline = deadline == NEVER ? NEVER : clock_real_now() + clock_until(deadline),
        .always_blocked = blocked,
        .blocked = blocked,
    };
}

static Bool read_deadline(const Syscall *call, ULong *deadline)
{
    const struct vki_timeval *time = call_input(call, call_index(call, ARG_TIMEVAL), sizeof *time);
    const void *exact = call_input(call, call_index(call, ARG_TIMESPEC), sizeof *time);
    Int ms = call_index(call, ARG_MILLISECONDS) < 0 ? -1 : (Int)call_value(call, ARG_MILLISECONDS);

    *deadline = ms < 0 ? NEVER : clock_now() + ms * NS_PER_MS;
    if (time) {
        struct vki_timespec same = {time->tv_sec + time->tv_usec / 1000000,
                                    time->tv_usec % 1000000 * 1000};

        return clock_deadline_after(&same, deadline);
    }
    return !(call_value(call, ARG_TIMEVAL) | call_value(call, ARG_TIMESPEC)) ||
           clock_deadline_after(exact, deadline);
}

/* Leaves `word` as it is for a null address. */
static Bool read_word(Addr address, ULong *word)
{
    if (core_readable(address, sizeof *word)) {
        *word = *(const ULong *)address;
        return True;
    }
    return address == 0;
}

Bool wait_from_call(const Syscall *call, Wait *wait)
{
    ULong mask = call_value(call, ARG_MASK);
    ULong deadline;

    if (!read_deadline(call, &deadline)) {
        return False;
    }
    *wait = wait_until(call->tid, deadline);

    Bool good = read_word(call_value(call, ARG_MASK_REF), &mask) &&
                read_word(mask, &wait->blocked) &&
                read_word(call_value(call, ARG_ACCEPTED), &wait->accepted);

    wait->always_blocked |= wait->accepted;
    return good;
}

ULong wait_time_left(const Wait *wait)
{
    ULong left = clock_until(wait->deadline);

    if (wait->in_real_time && wait->deadline != NEVER) {
        ULong now = clock_real_now();

        left = MIN(left, wait->real_deadline - MIN(wait->real_deadline, now));
    }
    return left;
}

void wait_keep_file(Wait *wait, UInt first, UInt last)
{
    if (wait && wait->holds_file && !wait->has_copy && (UInt)wait->fds->fd >= first &&
        (UInt)wait->fds->fd <= last) {
        Int copy = core_private_copy(wait->fds->fd);

        wait->has_copy = copy >= 0;
        wait->fds->fd = copy >= 0 ? copy : wait->fds->fd;
    }
}

void wait_drop_copy(Wait *wait)
{
    if (wait && wait->has_copy) {
        VG_(close)(wait->fds->fd);
    }
}

Bool wait_descriptors_ready(const Wait *wait)
{
    struct vki_timespec at_once = {0};
    Long count = wait->fd_count ? core_syscall(__NR_ppoll, (UWord)wait->fds, wait->fd_count,
                                               (UWord)&at_once, 0, 0, 0)
                                : 0;

    for (UInt i = 0; count > 0 && i < wait->fd_count; i++) {
        if (wait->fds[i].revents & wait->fds[i].events) {
            return True;
        }
    }
    return count < 0;
}

Bool wait_depends_on_outside(const Wait *wait)
{
    for (UInt i = 0; i < wait->fd_count && !wait->has_copy; i++) {
        if (descriptor_source(wait->fds[i].fd) == SOURCE_OUTSIDE) {
            return True;
        }
    }
    return False;
}

Int wait_ending_signal(const Wait *wait, ULong set)
{
    ULong accepted = set & wait->accepted;

    return accepted ? __builtin_ctzll(accepted) + 1 : signals_first_heeded(set & ~wait->blocked);
}

WaitEnd wait_check(Wait *wait)
{
    if (wait->woken) {
        return WAIT_WOKEN;
    }
    if (wait_descriptors_ready(wait)) {
        return WAIT_READY;
    }
    wait->signal = wait_ending_signal(wait, core_pending_signals());
    if (wait->signal) {
        /* If the thread blocks it outside the call, only the call can take it. */
        return SIGNAL_BIT(wait->signal) & wait->always_blocked ? WAIT_READY : WAIT_INTERRUPTED;
    }
    return wait_time_left(wait) == 0 ? WAIT_TIMED_OUT : WAIT_GOES_ON;
}

Long wait_interruption(const Wait *wait, WaitEnd end, Bool restartable)
{
    Bool restarts =
        restartable && wait->signal && (core_signal_action(wait->signal).sa_flags & VKI_SA_RESTART);

    return end == WAIT_NOT_BEGUN || restarts ? SYSCALL_RESTART : -VKI_EINTR;
}
