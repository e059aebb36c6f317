/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Futexes under --deterministic=full. The scheduler stands in for the kernel, except where the
 * word is in memory that another process may share.
 */
#ifndef TCGPROF_REPEAT_SCHED_FUTEX_H
#define TCGPROF_REPEAT_SCHED_FUTEX_H

#include "repeat/sched/wait.h"

void futex_start(void);

/* For a futex call. Fills in `kernel` if it leaves the kernel a call that waits. */
Bool futex_call(Syscall *call, KernelWait *kernel);

/* Follows which memory is shared. */
void futex_after_syscall(const Syscall *call);

/* Whether the process has writable memory that a child would share. */
Bool futex_shares_memory(void);

/* Wakes one waiter, wherever it waits. */
void futex_wake_one(Addr futex);

/* The parts of a word that names its owner. */
#define FUTEX_HAS_WAITERS 0x80000000U
#define FUTEX_OWNER_DIED 0x40000000U
#define FUTEX_OWNER 0x3fffffffU

#endif
