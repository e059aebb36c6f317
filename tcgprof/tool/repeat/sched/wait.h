/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a thread is waiting for under --deterministic=full, and the tests of whether it has come. */
#ifndef TCGPROF_REPEAT_SCHED_WAIT_H
#define TCGPROF_REPEAT_SCHED_WAIT_H

#include "repeat/pin/clock.h"

enum {
    POLL_IN = 1,
    POLL_URGENT = 2,
    POLL_OUT = 4,
    POLL_ERROR = 8,
    POLL_HUNG_UP = 0x10,
    POLL_INVALID = 0x20,
    POLL_UNASKED = POLL_ERROR | POLL_HUNG_UP | POLL_INVALID, /* poll() always reports these */
};

typedef enum {
    WAIT_GOES_ON,
    WAIT_WOKEN, /* through its futex */
    WAIT_READY, /* the kernel will now finish the call at once */
    WAIT_TIMED_OUT,
    WAIT_INTERRUPTED, /* by a signal that the thread does not block */
    WAIT_NOT_BEGUN,   /* such a signal was pending already */
} WaitEnd;

typedef struct {
    ULong deadline;      /* on the virtual clock, or NEVER */
    ULong real_deadline; /* as long after the start, on the real one */
    Bool in_real_time;   /* that one ends it too */
    Addr futex;          /* or 0 */
    UInt futex_bits;
    Bool woken;
    struct vki_pollfd *fds; /* in the tool's memory; only what is in `events` ends the wait */
    UInt fd_count;
    Bool holds_file; /* it reads from its one descriptor, whose file outlives a close meanwhile */
    Bool has_copy;   /* and so that descriptor is now a private copy */
    ULong always_blocked; /* the thread's signal mask */
    ULong blocked;        /* the mask during the call */
    ULong accepted;       /* the signals that the call itself takes */
    Int signal;           /* the one that interrupted it */
} Wait;

/* A wait that is left to the kernel, in real time. */
typedef struct {
    Bool is_likely;
    ULong deadline;   /* what the virtual clock must show if it times out, or NEVER */
    ULong began;      /* on the virtual clock */
    ULong real_began; /* if it is likely */
} KernelWait;

/* A wait for nothing but its deadline, or a signal. */
Wait wait_until(ThreadId tid, ULong deadline);

/* The same from a call's timeout and sets of signals. False if one is malformed. */
Bool wait_from_call(const Syscall *call, Wait *wait);

ULong wait_time_left(const Wait *wait);

/* Another thread is about to close the descriptors in this range. Each takes NULL too. */
void wait_keep_file(Wait *wait, UInt first, UInt last);
void wait_drop_copy(Wait *wait);

Bool wait_descriptors_ready(const Wait *wait);

/* Whether another process, a device or a timer can make one of its descriptors ready. */
Bool wait_depends_on_outside(const Wait *wait);

/* The signal in the set that would end the wait, or 0. */
Int wait_ending_signal(const Wait *wait, ULong set);

/* How things stand. Only the waiting thread can ask, as only it sees its pending signals. */
WaitEnd wait_check(Wait *wait);

/* The result of a call that a signal has ended. `restartable`: it honours SA_RESTART. */
Long wait_interruption(const Wait *wait, WaitEnd end, Bool restartable);

#endif
