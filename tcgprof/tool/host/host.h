/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the layers above need of the host, in terms that assume no instruction set. */
#ifndef TCGPROF_HOST_HOST_H
#define TCGPROF_HOST_HOST_H

#include "base/support.h"

#include "pub_tool_machine.h"

#define HOST_PLATFORM "amd64-linux"
#define HOST_MACHINE 62 /* in an ELF header */

/* The names of glibc's loaders that read the time stamp counter, for statistics. */
#define HOST_TIMING_LOADER "ld-linux*.so.2"

/* What a call leaves on the stack. */
#define HOST_RETURN_ADDRESS_BYTES 8
#define HOST_PLT_ENTRY_BYTES 16

/* A function's arguments, at its first instruction; and its result, once it has returned. */
UWord host_argument(ThreadId tid, UInt index);
UWord host_result(ThreadId tid);

void host_set_sp(ThreadId tid, Addr sp);

/* Where the 32-bit displacement that ends at `end` points. */
Addr host_displaced(Addr end);

/* Whether an instruction that Valgrind does not decode is one that is meant to trap. */
Bool host_is_deliberate_trap(Addr instruction);

/* Whether the kernel runs this ELF machine type by itself. */
Bool host_runs_machine(UInt machine);

/* The CPU features that Valgrind offers the program. */
const HChar *host_describe_cpu(void);

/* The link-time address of the first instruction in `code` that loads `target`'s address, or 0. */
ULong host_find_reference(const UChar *code, SizeT size, ULong code_address, ULong target);

#endif
