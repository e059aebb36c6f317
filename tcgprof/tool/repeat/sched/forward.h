/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Linux gives a signal for the process to its first thread, unless that blocks it. While threads
 * take turns, one without the turn looks to the kernel as if it blocked them all. So whichever
 * thread gets such a signal passes it on.
 */
#ifndef TCGPROF_REPEAT_SCHED_FORWARD_H
#define TCGPROF_REPEAT_SCHED_FORWARD_H

#include "valgrind/threads.h"

/* The thread has taken this signal. True if it has now gone to the first thread instead. */
Bool forward_signal(ThreadId tid, const vki_siginfo_t *info);

/* The same for one that is pending for the calling thread, and otherwise stays so. */
Bool forward_pending_signal(ThreadId tid, Int number);

/* Gives a signal that was passed on its own code again. */
void forward_restore(vki_siginfo_t *info);

#endif
