/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the kernel does for a thread that ends: it clears the word that others join it through, and
 * marks the robust locks that it held. Under --deterministic=full that must happen at a fixed
 * point, and with virtual ids, so it is done here.
 */
#ifndef TCGPROF_REPEAT_SCHED_ENDINGS_H
#define TCGPROF_REPEAT_SCHED_ENDINGS_H

#include "host/syscall.h"

void endings_start(void);
Bool endings_before_syscall(Syscall *call);
void endings_thread_created(ThreadId child); /* also in a forked child */
void endings_thread_ended(ThreadId tid);
void endings_before_exec(void);

#endif
