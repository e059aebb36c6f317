/*
 * Everything the tool needs from Valgrind's core beyond the tool interface.
 *
 * Some of the core's own calls are routed through here by the linker (see sources.am), which is
 * how the tool alters system calls and learns how the program ended.
 */
#ifndef TCGPROF_BASE_CORE_H
#define TCGPROF_BASE_CORE_H

#include "base/image.h"
#include "base/support.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_vkiscnums.h"

typedef struct {
    ThreadId tid;
    UWord number;
    UWord args[6];
    Long result; /* as the kernel gives it: -errno on failure */
} Syscall;

/* As the result of a skipped call: deliver a pending signal, then make the call again. */
#define CORE_RESTART (-512)

typedef struct {
    /* May change the number and arguments, or set the result and return True to skip the call. */
    Bool (*before_syscall)(Syscall *call);
    /* Follows every call that ran to an end, with its first arguments. May change the result. */
    void (*after_syscall)(Syscall *call);
    /* The thread is outside generated code, and may wait here. */
    void (*safe_point)(ThreadId tid);
    /* Every other thread has been told to end. */
    void (*threads_ending)(void);
    /* The process is about to end. The first may change the exit status. */
    Int (*exiting)(Int status);
    void (*dying)(Int signal_number);
    /* Valgrind is giving up. */
    void (*failing)(Int status);
} CoreHooks;

void core_set_hooks(const CoreHooks *hooks);

/* Must be called before a signal frame is built, so that it holds the program's own registers. */
void core_finish_syscall(ThreadId tid);

/* A system call of the tool's own. */
Long core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6);

/* Names _start and libc's start-up code as they are, and not "(below main)". */
void core_name_all_functions(void);

/* Ends the process at once. */
__attribute__((noreturn)) void core_exit(Int status);

/* The thread's registers, as VEX lays them out. The tool's own state follows them. */
void *core_registers(ThreadId tid);

vki_sigaction_fromK_t core_signal_action(Int signal_number);

/* Must not cover the block that is running. */
void core_discard_code(Addr start, SizeT size);

/* Makes Valgrind look for changes to code in mapped files too. */
void core_check_all_code(void);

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
const HChar *core_launcher(void);
const HChar *core_version(void);

/* The program's file, with links resolved. */
const HChar *core_program_path(void);

/* Tells the core where the program's start-up stack now has these two. */
void core_move_environment(HChar **environment, UWord *auxiliary_vector);

#endif
