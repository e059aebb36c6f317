/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading and replacing the arguments of system calls. */
#ifndef TCGPROF_REPEAT_CALLS_H
#define TCGPROF_REPEAT_CALLS_H

#include "host/syscall.h"

#define CALL_SCRATCH_BYTES 128

/* Sets the result and returns True, as a hook does to skip the call. */
static inline Bool call_answer(Syscall *call, Long result)
{
    call->result = result;
    return True;
}

/* What an argument points to, or NULL if it is null or the program cannot access it. */
const void *call_input(const Syscall *call, UInt index, SizeT size);
void *call_output(const Syscall *call, UInt index, SizeT size);

/* Points an argument at a copy of `data`, which lasts for the call. One for each call. */
void call_replace(Syscall *call, UInt index, const void *data, SizeT size);

/* Which argument is the path of the file that the call opens or examines, or -1. */
Int call_path_index(const Syscall *call);

/* The path of the file that a finished call has opened, or NULL. */
const HChar *call_opened_path(const Syscall *call);

Bool call_makes_thread(const Syscall *call);
Bool call_makes_process(const Syscall *call);

/* Whether the call reads from the descriptor in its first argument. */
Bool call_reads(const Syscall *call);

/* Whether it is one of the poll, select and epoll_wait calls. */
Bool call_polls(const Syscall *call);

#endif
