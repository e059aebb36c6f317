/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the tool needs from Valgrind's core beyond the tool interface. */
#ifndef TCGPROF_VALGRIND_CORE_H
#define TCGPROF_VALGRIND_CORE_H

#include "base/range.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_vkiscnums.h"

/* For the numbers of the system calls that the host lacks. */
#include "this-host.h"

/* A system call of the tool's own. */
Long core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6);

/* Tells where the kernel put the first stack, which is near the end of the address space. */
void core_note_kernel_stack(Addr sp);

/* The power of two at which the address space ends, or 2^47 if it goes further. */
Addr core_address_limit(void);

/* Names _start and libc's start-up code as they are, and not "(below main)". */
void core_name_all_functions(void);

/* The thread's registers, as VEX lays them out. */
void *core_registers(ThreadId tid);

vki_sigaction_fromK_t core_signal_action(Int signal_number);

/* Must not cover the superblock that is running. */
void core_discard_code(Addr start, SizeT size);

/* Makes Valgrind look for changes to code in mapped files too. */
void core_check_all_code(void);

/* Makes Valgrind carry out exclusive loads and stores itself, with a compare and exchange. */
void core_emulate_exclusives(void);

Bool core_readable(Addr start, SizeT size);
Bool core_writable(Addr start, SizeT size);

/* The program's string at `address`, or NULL if it cannot be read to its end. */
const HChar *core_string(Addr address);

/* Maps a regular file for reading. NULL if it cannot. */
const UChar *core_map_file(const HChar *path, SizeT *size);
void core_unmap_file(const UChar *data, SizeT size);

/* The bounds of the code symbol that holds `address`. Without one: False, and the gap's bounds. */
Bool core_symbol_bounds(const DebugInfo *info, Addr address, Range *bounds);

/* The result lasts until the next call. */
const HChar *core_demangle(const HChar *name);
const HChar *core_error_text(Long result);

Bool core_reads_inline_info(void);
Bool core_checks_itself(void);
const HChar *core_launcher(void);
const HChar *core_version(void);

/* The path of an open file, or of the working folder for AT_FDCWD. It lasts until the next call. */
const HChar *descriptor_path(Int fd);
/* The program's file, with links resolved. */
const HChar *core_program_path(void);

/* Whether a descriptor is among the dozen that the core keeps from the program. */
Bool core_hides_descriptor(Int fd);

/* A copy among those, closed by execve; or -1. The second closes `fd` too. */
Int core_private_copy(Int fd);
Int core_hide_descriptor(Int fd);

/* Makes the first thread's stack reach down to this address. */
void core_grow_stack(Addr bottom);

/* Maps a file for reading and writing, shared with other processes. NULL if it cannot. */
void *core_map_shared(Int fd, SizeT size);

/* Lets such a descriptor last into the next program. */
void core_keep_across_exec(Int fd);

#define CORE_SCRATCH_BYTES (6 * 2 * VKI_PATH_MAX)

/* Memory for the arguments of one thread's system call, which the core takes for the program's. */
UChar *core_scratch(ThreadId tid);

#endif
