/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What Valgrind's core offers for making a thread wait, and for the signals that end a wait. */
#ifndef TCGPROF_VALGRIND_THREADS_H
#define TCGPROF_VALGRIND_THREADS_H

#include "valgrind/core.h"

#define NS_PER_SECOND 1000000000ULL
#define NS_PER_MS 1000000ULL

/* Sets of signals are words, as the kernel has them. */
#define SIGNAL_BIT(number) (1ULL << ((number)-1))

static inline struct vki_timespec timespec_of(ULong ns)
{
    return (struct vki_timespec){(Long)(ns / NS_PER_SECOND), (Long)(ns % NS_PER_SECOND)};
}

/* With the core's default lock, a thread that spins can keep the others out for minutes. */
void core_schedule_fairly(void);

/* Valgrind answers any other call with ENOSYS, and a warning. */
Bool core_knows_syscall(UWord number);

/* Lets other threads run during a call that the core does not see. No signal interrupts it. */
Long core_call_kernel(ThreadId tid, UWord number, const UWord args[6]);

/* Lets other threads run until core_wake() is called on `word`, or the time is up. */
void core_sleep(ThreadId tid, UInt *word, ULong timeout_ns);
void core_wake(UInt *word);

/* Lets other threads run until one of `fds` is ready, or the time is up. */
void core_sleep_on(ThreadId tid, struct vki_pollfd *fds, UInt count, ULong timeout_ns);

/* Whether the thread has slept in one of those since this was last asked. */
Bool core_has_slept(ThreadId tid);

/*
 * Sleeps for a moment if another thread is ready to run. On a busy host such a thread can be
 * without a processor before it has joined the queue for the core's lock, and so gets no turn.
 */
void core_wait_for_laggard(void);

Bool core_thread_exiting(ThreadId tid);

/* The signals that are pending for the calling thread or its process. */
ULong core_pending_signals(void);
ULong core_blocked_signals(ThreadId tid);

/* Takes that signal if it is pending, so that the program does not get it. */
Bool core_take_signal(Int number, vki_siginfo_t *info);

#endif
