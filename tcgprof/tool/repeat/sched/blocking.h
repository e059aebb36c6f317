/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The system calls that can wait, under --deterministic=full.
 *
 * Where it can, a thread waits in the scheduler and on the virtual clock, and goes to the kernel
 * only once that will answer at once. So threads that wake each other through a pipe or a signal
 * keep their order.
 */
#ifndef TCGPROF_REPEAT_SCHED_BLOCKING_H
#define TCGPROF_REPEAT_SCHED_BLOCKING_H

#include "host/syscall.h"

void blocking_start(void);

/* Comes last before the kernel. */
Bool blocking_before_syscall(Syscall *call);
void blocking_after_syscall(const Syscall *call);

/* Whether the kernel is keeping a timeout for this call. */
Bool blocking_has_timeout(const Syscall *call);

#endif
