/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Prepares an execve. Valgrind cannot recover from one that fails in the kernel, so a failure is
 * foreseen. A program that cannot run under Valgrind runs without it.
 */
#ifndef TCGPROF_CONTROL_EXEC_H
#define TCGPROF_CONTROL_EXEC_H

#include "pub_tool_vkiscnums.h"

#include "host/syscall.h"

typedef struct {
    const HChar *path;
    const HChar *argv0; /* or NULL */
    Bool is_traced;
    const HChar *obstacle; /* why it cannot be traced, though that was asked for; or NULL */
} NextProgram;

/* Of the latest execve. */
extern NextProgram next_program;

static inline Bool is_exec(const Syscall *call)
{
    return call->number == __NR_execve || call->number == __NR_execveat;
}

/* For an execve or execveat. The first is as in SyscallHooks, and the second follows a failure. */
Bool exec_prepare(Syscall *call);
void exec_failed(void);

/* Makes the paths in the tool's options absolute, as the next program may start elsewhere. */
void exec_anchor_paths(void);

#endif
