/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading and replacing the arguments of system calls. */
#ifndef TCGPROF_REPEAT_CALLS_H
#define TCGPROF_REPEAT_CALLS_H

#include "repeat/syscalls.h"

/* Sets the result and returns True, as a hook does to skip the call. */
Bool call_answer(Syscall *call, Long result);

/* Which argument has that role, or -1; and its value, or 0. */
Int call_index(const Syscall *call, SyscallArg role);
UWord call_value(const Syscall *call, SyscallArg role);

/* What an argument points to. NULL for index -1, and if the program cannot access it. */
const void *call_input(const Syscall *call, Int index, SizeT size);
void *call_output(const Syscall *call, Int index, SizeT size);

/* Points an argument at a copy of `data`, which lasts for the call. */
void call_replace(Syscall *call, Int index, const void *data, SizeT size);

/* The same for a path. One that is too long for the kernel stays too long. */
void call_replace_path(Syscall *call, Int index, const HChar *path);

#endif
