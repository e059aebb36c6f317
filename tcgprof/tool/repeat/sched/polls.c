/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/polls.h"

#include "repeat/calls.h"

#define MOST_DESCRIPTORS (1 << 20)
#define WORD_BITS (8 * sizeof(UWord))

enum {
    POLL_IN = 1,
    POLL_URGENT = 2,
    POLL_OUT = 4
};

typedef enum {
    IN_MILLISECONDS,
    IN_TIMEVAL,
    IN_TIMESPEC
} TimeForm;

typedef struct {
    UWord number;
    Bool (*read_descriptors)(const Syscall *call, Wait *wait);
    UInt time_index;
    TimeForm time_form;
    UInt mask_index; /* or 0 */
} Form;

static void allocate(Wait *wait, UInt count)
{
    wait->fds = VG_(calloc)("tcgprof.polls", count + 1, sizeof *wait->fds);
}

static Bool read_list(const Syscall *call, Wait *wait)
{
    UInt count = call->args[1];

    if (count > MOST_DESCRIPTORS || (count && !call_input(call, 0, count * sizeof *wait->fds))) {
        return False;
    }
    allocate(wait, count);
    VG_(memcpy)(wait->fds, (const void *)call->args[0], count * sizeof *wait->fds);
    wait->fd_count = count;
    return True;
}

static Bool read_sets(const Syscall *call, Wait *wait)
{
    static const Short events[] = {POLL_IN, POLL_OUT, POLL_URGENT};
    UInt count = call->args[0];
    const UWord *sets[COUNT_OF(events)];

    if (count > MOST_DESCRIPTORS) {
        return False;
    }
    for (UInt i = 0; i < COUNT_OF(sets); i++) {
        sets[i] = call_input(call, 1 + i, VG_ROUNDUP(count, WORD_BITS) / 8);
        if (call->args[1 + i] && !sets[i]) {
            return False;
        }
    }
    allocate(wait, count);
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
    if ((Int)call->args[0] < 0 || (Int)call->args[2] <= 0) {
        return False;
    }
    allocate(wait, 1);
    wait->fds[wait->fd_count++] = (struct vki_pollfd){(Int)call->args[0], POLL_IN, 0};
    return True;
}

static const Form forms[] = {
    {__NR_poll, read_list, 2, IN_MILLISECONDS, 0},
    {__NR_ppoll, read_list, 2, IN_TIMESPEC, 3},
    {__NR_select, read_sets, 4, IN_TIMEVAL, 0},
    {__NR_pselect6, read_sets, 4, IN_TIMESPEC, 5},
    {__NR_epoll_wait, read_epoll, 3, IN_MILLISECONDS, 0},
    {__NR_epoll_pwait, read_epoll, 3, IN_MILLISECONDS, 4},
};

static const Form *form_of(const Syscall *call)
{
    const Form *form = forms;

    while (form->number != call->number) {
        form++;
    }
    return form;
}

static Bool read_deadline(const Syscall *call, const Form *form, ULong *deadline)
{
    UWord argument = call->args[form->time_index];
    const struct vki_timespec *given = call_input(call, form->time_index, sizeof *given);

    *deadline = NEVER;
    if (form->time_form == IN_MILLISECONDS) {
        *deadline = (Int)argument < 0 ? NEVER : clock_now() + (Int)argument * NS_PER_MS;
        return True;
    }
    if (given && form->time_form == IN_TIMEVAL) {
        const struct vki_timeval *time = (const struct vki_timeval *)given;
        struct vki_timespec same = {time->tv_sec + time->tv_usec / 1000000,
                                    time->tv_usec % 1000000 * 1000};

        return clock_deadline_after(&same, deadline);
    }
    return !argument || clock_deadline_after(given, deadline);
}

static Bool read_mask(const Syscall *call, const Form *form, Wait *wait)
{
    Addr mask = form->mask_index ? call->args[form->mask_index] : 0;

    /* That call has run out of arguments, and points to its last two. */
    if (call->number == __NR_pselect6 && mask && core_readable(mask, sizeof mask)) {
        mask = *(const Addr *)mask;
    }
    if (mask && core_readable(mask, sizeof wait->blocked)) {
        wait->blocked = *(const ULong *)mask;
        return True;
    }
    return mask == 0;
}

Bool polls_read(const Syscall *call, Wait *wait)
{
    const Form *form = form_of(call);
    ULong deadline;

    if (!read_deadline(call, form, &deadline)) {
        return False;
    }
    *wait = wait_until(call->tid, deadline);
    return read_mask(call, form, wait) && form->read_descriptors(call, wait);
}

void polls_report_time(const Syscall *call, const Wait *wait)
{
    const Form *form = form_of(call);
    struct vki_timespec *left = call_output(call, form->time_index, sizeof *left);

    if (left && form->time_form != IN_MILLISECONDS && wait->deadline != NEVER) {
        *left = timespec_of(clock_until(wait->deadline));
        left->tv_nsec /= form->time_form == IN_TIMEVAL ? 1000 : 1;
    }
}

void polls_drop_timeout(Syscall *call)
{
    const Form *form = form_of(call);

    if (form->time_form == IN_MILLISECONDS) {
        call->args[form->time_index] = 0;
    } else {
        call_replace(call, form->time_index, &(struct vki_timespec){0},
                     sizeof(struct vki_timespec));
    }
}
