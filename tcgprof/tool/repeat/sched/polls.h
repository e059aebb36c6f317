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

/* Takes away the call's timeout, so that the kernel only looks. */
void polls_drop_timeout(Syscall *call);

#endif
