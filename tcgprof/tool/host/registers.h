/*
 * All that the tool knows about its host. This folder is the only place that assumes amd64:
 * registers, the calling convention, and the instructions that TCG emits here.
 */
#ifndef TCGPROF_BASE_AMD64_HOST_H
#define TCGPROF_BASE_AMD64_HOST_H

#include "base/elf.h"
#include "base/support.h"

#include "libvex_guest_amd64.h"
#include "libvex_ir.h"

#ifndef VGP_amd64_linux
#error "tcgprof runs on amd64 Linux only"
#endif

#define HOST_PLATFORM "amd64-linux"
#define HOST_ENDIAN Iend_LE
#define HOST_REGISTER(name) ((Int)offsetof(VexGuestAMD64State, guest_##name))

/* Offsets in VEX's registers. */
enum {
    HOST_IP = HOST_REGISTER(RIP),
    HOST_SP = HOST_REGISTER(RSP),
    HOST_RESULT = HOST_REGISTER(RAX),          /* of a function; a system call's number too */
    HOST_TCG_ENV = HOST_REGISTER(RBP),         /* in generated code, the guest CPU's state */
    HOST_GUEST_BASE = HOST_REGISTER(GS_CONST), /* where QEMU keeps guest address zero */
    HOST_REGISTERS_BYTES = sizeof(VexGuestAMD64State),
};

/* What a call leaves on the stack. */
#define HOST_RETURN_ADDRESS_BYTES 8

#define HOST_JUMP_BYTES 5
#define HOST_PLT_ENTRY_BYTES 16

/* QEMU starts each TB's code on a cache line. */
#define HOST_TB_ALIGNMENT 64

/* Where clone() takes the addresses for the new thread's id. */
enum {
    HOST_CLONE_PARENT_TID = 2,
    HOST_CLONE_CHILD_TID = 3
};

extern const Int host_syscall_arguments[6];

static inline UWord host_get(const void *registers, Int offset)
{
    return *(const UWord *)((const UChar *)registers + offset);
}

static inline void host_set(void *registers, Int offset, UWord value)
{
    *(UWord *)((UChar *)registers + offset) = value;
}

/* At a function's first instruction: its arguments in registers, and those on the stack. */
UWord host_argument(const void *registers, UInt index);
Addr host_stack_arguments(const void *registers);

/* Whether the kernel runs this ELF machine type by itself. */
Bool host_runs_machine(UInt machine);

/* Whether an instruction that Valgrind does not decode is one that is meant to trap. */
Bool host_is_deliberate_trap(Addr instruction);

/* Whether an operation can fault without touching memory. */
Bool host_op_can_fault(IROp op);

/* The CPU features that Valgrind offers the program. */
const HChar *host_describe_cpu(void);

typedef enum {
    HOST_READS_NOTHING,
    HOST_READS_CLOCK,
    HOST_READS_RANDOM
} HostInput;

/* What a call of VEX's own reads from the world. */
HostInput host_input_of(const IRDirty *call);

/* Stands in for such a call, giving the program `value`. */
void host_replace_input(IRSB *out, const IRDirty *call, IRExpr *value);

/* The link-time address of the first instruction in `code` that loads `target`'s address, or 0. */
ULong host_find_reference(Bytes code, ULong code_address, ULong target);

/* Code that TCG generated. */

/* The size of QEMU's prologue and epilogue if they start at `start`, or 0. */
SizeT host_prologue_bytes(Addr start);

/* The size of the check for a pending interrupt at the start of a TB; 0 if it has none. */
UInt host_entry_check_bytes(Addr header, Addr code, SizeT size);

/* Whether the bytes before `end` are a jump, as they are at the end of a TB's instructions. */
Bool host_follows_jump(Addr end);

/* The target of a direct jump, or of a direct call; 0 for any other instruction. */
Addr host_jump_target(Addr instruction, UInt length);
Addr host_call_target(Addr instruction, UInt length);

/* Whether a direct jump is in the form that QEMU patches to chain TBs. */
Bool host_jump_is_patchable(Addr instruction, UInt length);

/* IR for whether such a jump is as it is now, and for its target at run time. */
IRExpr *host_jump_unchanged(IRSB *out, Addr instruction);
IRExpr *host_jump_current_target(IRSB *out, Addr instruction);

Bool host_is_conditional_jump(Addr instruction);
Bool host_is_register_jump(Addr instruction, UInt length);
Bool host_is_padding(Addr instruction, UInt length);

/* Whether this loads the value that a TB returns to the main loop. */
Bool host_sets_exit_value(Addr instruction, UInt length);

#endif
