/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The poll, select and epoll_wait calls, read into one form. */
#ifndef TCGPROF_REPEAT_SCHED_POLLS_H
#define TCGPROF_REPEAT_SCHED_POLLS_H

#include "host/syscall.h"
#include "repeat/sched/wait.h"

/* False if the call is malformed. Otherwise the caller frees wait->fds. */
Bool polls_read(const Syscall *call, Wait *wait);

/* Reports the time that is left, where the call does so. */
void polls_report_time(const Syscall *call, const Wait *wait);

/* Replaces the call's timeout, unless `ns` is NEVER. With zero, the kernel only looks. */
void polls_set_timeout(Syscall *call, ULong ns);

Bool polls_is_one(const Syscall *call);

#endif
