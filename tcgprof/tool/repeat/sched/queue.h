/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The threads that the scheduler knows, in the order in which they last changed state. That order
 * decides who runs next and whom a futex wakes. The scheduler owns the threads.
 */
#ifndef TCGPROF_REPEAT_SCHED_QUEUE_H
#define TCGPROF_REPEAT_SCHED_QUEUE_H

#include "repeat/sched/wait.h"

typedef enum {
    ABSENT,
    READY, /* the holder too */
    WAITING,
    OUTSIDE /* in the kernel, without the turn */
} TurnState;

typedef struct {
    ThreadId tid;
    TurnState state;
    Wait *wait; /* until the thread itself has seen the wait end */
    UInt word;
    Bool yielded; /* it is ready because it gave up the turn, not because a wait ended */
    UInt yields_since_wait;
    ULong turns_at_leaving;
    ULong signal_coming; /* the one that it was woken to take, as a set */
} Task;

Word queue_length(void);

/* Each of these four gives NULL if there is no such thread. */
Task *queue_at(Word index);
Task *queue_first(TurnState state);
Task *queue_first_to_expire(void);
Task *queue_next_holder(void);

/* Moves the thread to the back, or if it is now ABSENT takes it out. */
void queue_set_state(Task *thread, TurnState state);

/* Makes those ready whose time is up, and then those that have a descriptor ready. */
void queue_end_finished_waits(void);

/* Wakes waiters, longest first, or with `to` moves them to that futex. Returns how many. */
UInt queue_wake(Addr futex, UInt bits, UInt limit, Addr to);

/* While none is ready: whether something may be on its way that they should have time to get. */
Bool queue_needs_real_time(void);

/* The pending signals that no thread has been woken to take. */
ULong queue_unclaimed_signals(void);

#endif
