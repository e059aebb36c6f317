/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/calls.h"

#include "pub_tool_machine.h"
#include "pub_tool_threadstate.h"

Bool call_answer(Syscall *call, Long result)
{
    call->result = result;
    return True;
}

Int call_index(const Syscall *call, SyscallArg role)
{
    const SyscallInfo *info = syscall_info(call);
    Int index = COUNT_OF(info->args) - 1;

    while (index >= 0 && info->args[index] != role) {
        index--;
    }
    return index;
}

UWord call_value(const Syscall *call, SyscallArg role)
{
    return call_index(call, role) < 0 ? 0 : call->args[call_index(call, role)];
}

const void *call_input(const Syscall *call, Int index, SizeT size)
{
    return index >= 0 && core_readable(call->args[index], size) ? (void *)call->args[index] : NULL;
}

void *call_output(const Syscall *call, Int index, SizeT size)
{
    return index >= 0 && core_writable(call->args[index], size) ? (void *)call->args[index] : NULL;
}

void call_replace(Syscall *call, Int index, const void *data, SizeT size)
{
    static UChar *spare; /* by thread */

    /* Valgrind looks into some arguments only if they lie in the program's own memory. */
    Addr copy = VG_ROUNDDN(VG_(get_SP)(call->tid) - VG_STACK_REDZONE_SZB - size, 16);

    tl_assert(index >= 0 && size <= CALL_SCRATCH_BYTES);
    if (!core_writable(copy, size)) {
        spare = spare ? spare : VG_(calloc)("tcgprof.calls", VG_N_THREADS, CALL_SCRATCH_BYTES);
        copy = (Addr)(spare + call->tid * CALL_SCRATCH_BYTES);
    }
    VG_(memcpy)((void *)copy, data, size);
    call->args[index] = copy;
}
