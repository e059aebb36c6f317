/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Holds back the threads that a user-mode QEMU makes for itself, such as the one for RCU, until
 * something may be waiting for them. They would race with the guest for addresses and for time.
 */
#ifndef TCGPROF_REPEAT_SCHED_HOLD_H
#define TCGPROF_REPEAT_SCHED_HOLD_H

#include "host/syscall.h"

/* `begin` is called for each new thread when it may run: at once, or when it is released. */
void hold_start(void (*begin)(ThreadId tid, Bool was_held));

void hold_thread_created(ThreadId child);
void hold_thread_ended(ThreadId tid);
void hold_before_syscall(const Syscall *call);

/* Returns once the thread is not held. */
void hold_safe_point(ThreadId tid);

void hold_threads_ending(void);
void hold_forked_child(void);

#endif
