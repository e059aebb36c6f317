/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/polls.h"

#include "repeat/audit/kernel-files.h"
#include "repeat/calls.h"

#define MOST_DESCRIPTORS (1 << 20)
#define WORD_BITS (8 * sizeof(UWord))

static Bool read_list(const Syscall *call, Wait *wait)
{
    UInt count = call->args[1];

    if (count > MOST_DESCRIPTORS || (count && !call_input(call, 0, count * sizeof *wait->fds))) {
        return False;
    }
    wait->fds = VG_(calloc)("tcgprof.polls", count + 1, sizeof *wait->fds);
    VG_(memcpy)(wait->fds, (const void *)call->args[0], count * sizeof *wait->fds);
    wait->fd_count = count;
    for (UInt i = 0; i < count; i++) {
        wait->fds[i].events |= POLL_UNASKED;
    }
    return True;
}

static Bool read_sets(const Syscall *call, Wait *wait)
{
    static const Short events[] = {POLL_IN | POLL_UNASKED, POLL_OUT | POLL_ERROR | POLL_INVALID,
                                   POLL_URGENT | POLL_INVALID};
    UInt count = call->args[0];
    const UWord *sets[COUNT_OF(events)];

    if (count > MOST_DESCRIPTORS) {
        return False;
    }
    for (Int i = 0; i < (Int)COUNT_OF(sets); i++) {
        sets[i] = call_input(call, 1 + i, VG_ROUNDUP(count, WORD_BITS) / 8);
        if (call->args[1 + i] && !sets[i]) {
            return False;
        }
    }
    wait->fds = VG_(calloc)("tcgprof.polls", count + 1, sizeof *wait->fds);
    for (UInt fd = 0; fd < count; fd++) {
        Short wanted = 0;

        for (UInt i = 0; i < COUNT_OF(sets); i++) {
            wanted |= sets[i] && sets[i][fd / WORD_BITS] >> fd % WORD_BITS & 1 ? events[i] : 0;
        }
        if (wanted) {
            wait->fds[wait->fd_count++] = (struct vki_pollfd){(Int)fd, wanted, 0};
        }
    }
    return True;
}

static Bool read_epoll(const Syscall *call, Wait *wait)
{
    if ((Int)call->args[2] <= 0 ||
        !VG_STREQ(descriptor_path((Int)call->args[0]), "anon_inode:[eventpoll]")) {
        return False;
    }
    wait->fds = VG_(calloc)("tcgprof.polls", 1, sizeof *wait->fds);
    wait->fds[wait->fd_count++] =
        (struct vki_pollfd){(Int)call->args[0], POLL_IN | POLL_UNASKED, 0};
    return True;
}

Bool polls_read(const Syscall *call, Wait *wait)
{
    SyscallWait waits = syscall_info(call)->waits;

    if (!wait_from_call(call, wait)) {
        return False;
    }
    /* QEMU's timers on the real clock are timeouts of polls. */
    wait->in_real_time = !clock_is_virtual();
    if (waits == WAITS_EPOLL) {
        return read_epoll(call, wait);
    }
    return waits == WAITS_POLL ? read_list(call, wait) : read_sets(call, wait);
}

static Int time_index(const Syscall *call)
{
    return MAX(call_index(call, ARG_TIMEVAL), call_index(call, ARG_TIMESPEC));
}

void polls_report_time(const Syscall *call, const Wait *wait)
{
    struct vki_timespec *left = call_output(call, time_index(call), sizeof *left);

    if (left && wait->deadline != NEVER && syscall_info(call)->waits != WAITS_EPOLL) {
        *left = timespec_of(wait_time_left(wait));
        left->tv_nsec /= call_index(call, ARG_TIMEVAL) >= 0 ? 1000 : 1;
    }
}

void polls_set_timeout(Syscall *call, ULong ns)
{
    struct vki_timespec time = timespec_of(ns);

    if (ns == NEVER) {
        return;
    }
    if (time_index(call) < 0) {
        call->args[call_index(call, ARG_MILLISECONDS)] = (ns + NS_PER_MS - 1) / NS_PER_MS;
    } else {
        time.tv_nsec /= call_index(call, ARG_TIMEVAL) >= 0 ? 1000 : 1;
        call_replace(call, time_index(call), &time, sizeof time);
    }
}

Bool polls_is_one(const Syscall *call)
{
    SyscallWait waits = syscall_info(call)->waits;

    return waits == WAITS_POLL || waits == WAITS_SELECT || waits == WAITS_EPOLL;
}
