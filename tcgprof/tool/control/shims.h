/* SPDX-License-Identifier: GPL-2.0-or-later */
/* System calls that Valgrind's core would answer otherwise than the kernel does. */
#ifndef TCGPROF_CONTROL_SHIMS_H
#define TCGPROF_CONTROL_SHIMS_H

#include "host/syscall.h"

/* As in SyscallHooks. */
Bool shims_before_syscall(Syscall *call);
void shims_after_syscall(Syscall *call);

#endif
