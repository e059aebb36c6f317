/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the layers above need of the host, in terms that assume no instruction set.
 *
 * A host is a folder here. It implements this header, insn.h, scan.h and tcg.h, and its
 * this-host.h, which the build puts on the include path, defines these:
 *
 *   HOST_NAME                  as Valgrind and Debian call it
 *   HOST_MACHINE               its number in an ELF header
 *   HOST_UNDECODED_EXTENSION   the likeliest one that Valgrind lacks
 *   HOST_INSN_ALIGNMENT        in bytes
 *   HOST_INSN_MEMBERS          what its own code needs in an Insn
 *   HOST_RETURN_ADDRESS_BYTES  what a call leaves on the stack; 0 with a link register
 *   HOST_PLT_ENTRY_BYTES
 *   HOST_STATE_BYTES           the size of VEX's state for a thread
 *   HOST_IP, HOST_SP           offsets in that state, as are the next three
 *   HOST_RESULT                of a function, and of a system call
 *   HOST_SYSCALL_NUMBER, HOST_SYSCALL_ARGUMENTS
 *   HOST_SYSCALL_BYTES         the length of the instruction
 *   HOST_SYSCALL_LIMIT         above every __NR_; a call that the host lacks gets an unused number
 *   HOST_CLONE_PARENT_TID, HOST_CLONE_CHILD_TID
 *                              which arguments of clone() point to the new thread's id
 */
#ifndef TCGPROF_HOST_HOST_H
#define TCGPROF_HOST_HOST_H

#include "base/support.h"

#include "pub_tool_machine.h"

#include "this-host.h"

#define HOST_PLATFORM HOST_NAME "-linux"

/* `registers` is a thread's state, as VEX lays it out. */
static inline UWord host_get(const void *registers, Int offset)
{
    return *(const UWord *)((const UChar *)registers + offset);
}

static inline void host_set(void *registers, Int offset, UWord value)
{
    *(UWord *)((UChar *)registers + offset) = value;
}

/* Once the options are fixed: makes Valgrind run this host's code in a way that can be counted. */
void host_start(void);

/* A thread enters, and leaves, the program's code. */
void host_thread_runs(ThreadId tid);
void host_thread_stops(ThreadId tid);

/*
 * A signal handler is about to start. Adds to its frame what the kernel said of the fault, in
 * `context`, and Valgrind has left out.
 */
void host_complete_signal_frame(ThreadId tid, const struct vki_ucontext *context);

/* These three are for a function's first instruction. */
UWord host_argument(ThreadId tid, UInt index);
Addr host_return_address(ThreadId tid);

/* Where a structure of over 16 bytes is that was passed by value, if it is the only such argument.
 */
Addr host_structure_argument(ThreadId tid, UInt index);

/* Once a function has returned. */
UWord host_result(ThreadId tid);

void host_set_sp(ThreadId tid, Addr sp);

typedef enum {
    HOST_READS_CLOCK,
    HOST_READS_RANDOM,
    HOST_READS_CONSTANT, /* of the machine's, which must suit the virtual clock */
} HostInput;

/* An instruction that reads the world, for which VEX calls a helper. */
typedef struct {
    const HChar *helper;
    HostInput input;

    /* Does what the helper would, if it had read this many nanoseconds, or these random bits. */
    UWord (*answer)(ULong value, void *registers);
} HostReading;

/* It ends in one without a helper. */
extern const HostReading host_readings[];

/*
 * Whether VEX computes as the program has just asked, with an instruction that is FLOAT_SETS_MODE.
 * `operand` is the memory that it read, or 0.
 */
Bool host_float_mode_is_modelled(ThreadId tid, Addr operand);

/* Carries out an instruction that is FLOAT_FUSES. */
void host_run_fused(ThreadId tid, Addr instruction);

/* Whether an instruction that Valgrind does not decode is one that is meant to trap. */
Bool host_is_deliberate_trap(Addr instruction);

/* Whether the kernel runs this ELF machine type by itself. */
Bool host_runs_machine(UInt machine);

/* The CPU features that Valgrind offers the program. */
const HChar *host_describe_cpu(void);

#endif
