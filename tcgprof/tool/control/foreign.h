/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Starts a foreign program as the kernel would: Valgrind loads its emulator in its place. The last
 * program names the foreign file as it would any other, and so does `tcgprof record`.
 */
#ifndef TCGPROF_CONTROL_FOREIGN_H
#define TCGPROF_CONTROL_FOREIGN_H

#include "host/syscall.h"

/* Once the options have been parsed. */
void foreign_start(void);

/* As in SyscallHooks. The loader of an emulator from the outer root finds its libraries there. */
Bool foreign_before_syscall(Syscall *call);

#endif
