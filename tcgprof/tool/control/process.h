/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sees that a profile is written however the process ends, and that it ends as it would without us.
 */
#ifndef TCGPROF_CONTROL_PROCESS_H
#define TCGPROF_CONTROL_PROCESS_H

#include "host/syscall.h"

/* From here on there is something to write. */
void process_start(void);

/* As in SyscallHooks and CoreHooks. */
Bool process_before_syscall(Syscall *call);
void process_after_syscall(Syscall *call);
void process_threads_ending(void);
Int process_exiting(Int status);
void process_dying(Int signal_number);
void process_failing(Int status);

void process_forked_parent(void);
void process_forked_child(ThreadId tid);

#endif
