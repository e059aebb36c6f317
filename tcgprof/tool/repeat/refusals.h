/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The system calls that the tool refuses, and whether a program has failed for want of one. */
#ifndef TCGPROF_REPEAT_REFUSALS_H
#define TCGPROF_REPEAT_REFUSALS_H

#include "host/syscall.h"

/* As in SyscallHooks. */
Bool refusals_before_syscall(Syscall *call);

/* The program is ending with an error. Warns if that may be our doing. */
void refusals_explain_failure(void);

#endif
