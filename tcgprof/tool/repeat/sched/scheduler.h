/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The order of threads, under --deterministic=full, and by default for QEMU with -icount.
 *
 * One thread holds the turn, and only it runs the program's code. It gives the turn up when it
 * waits, yields or has run a quantum of progress, and the thread that has been ready for
 * longest takes it. None of this depends on real time, unless the program waits for an
 * external event, nor on when Valgrind comes to a safe point.
 */
#ifndef TCGPROF_REPEAT_SCHED_SCHEDULER_H
#define TCGPROF_REPEAT_SCHED_SCHEDULER_H

#include "repeat/sched/wait.h"

/*
 * Instrumented code sets the flag to whether progress has reached the end of the quantum, and
 * if it has, runs nothing until the next safe point.
 */
extern ULong scheduler_quantum_end;
extern Bool scheduler_quantum_over;

/*
 * The same end for QEMU's atomic operations, or NEVER. A thread that has long not waited can lose
 * its turn there too, as it may be freeing a spin lock and taking it again within one TB.
 */
extern ULong scheduler_atomic_end;

void scheduler_start(void);
Bool scheduler_in_use(void);
void scheduler_add(ThreadId tid);
void scheduler_remove(ThreadId tid);
void scheduler_threads_ending(void);
void scheduler_forked_child(ThreadId tid);

/* Brings both ends nearer. So they can change in clock_read(), as well as in a system call. */
void scheduler_clock_stepped(ULong ns);

/* Whether the process has only one thread, not counting any that is held back. */
Bool scheduler_alone(void);
Bool scheduler_has_other_ready(void);

/* Each of these three returns when the thread has the turn, or has been told to end. */
void scheduler_safe_point(ThreadId tid);
void scheduler_yield(ThreadId tid);
WaitEnd scheduler_wait(ThreadId tid, Wait *wait);

/* The holder is sending a signal to a thread, or with VG_INVALID_THREADID to the process. */
void scheduler_signal(ThreadId target, Int number);

/*
 * The holder is calling the kernel. If the call is likely to wait for an external event, the turn
 * passes on now. Otherwise it passes on only if the call `may_stick`, and is found to be stuck.
 */
void scheduler_enter_kernel(ThreadId tid, Bool likely_to_wait, Bool may_stick);

#endif
