/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/calls.h"

#include "pub_tool_machine.h"
#include "pub_tool_threadstate.h"

const void *call_input(const Syscall *call, UInt index, SizeT size)
{
    return core_readable(call->args[index], size) ? (const void *)call->args[index] : NULL;
}

void *call_output(const Syscall *call, UInt index, SizeT size)
{
    return core_writable(call->args[index], size) ? (void *)call->args[index] : NULL;
}

void call_replace(Syscall *call, UInt index, const void *data, SizeT size)
{
    static UChar *spare; /* by thread */

    /* Valgrind looks into some arguments only if they lie in the program's own memory. */
    Addr copy = VG_ROUNDDN(VG_(get_SP)(call->tid) - VG_STACK_REDZONE_SZB - size, 16);

    tl_assert(size <= CALL_SCRATCH_BYTES);
    if (!core_writable(copy, size)) {
        spare = spare ? spare : VG_(calloc)("tcgprof.calls", VG_N_THREADS, CALL_SCRATCH_BYTES);
        copy = (Addr)(spare + call->tid * CALL_SCRATCH_BYTES);
    }
    VG_(memcpy)((void *)copy, data, size);
    call->args[index] = copy;
}

Int call_path_index(const Syscall *call)
{
    switch (call->number) {
    case __NR_open:
    case __NR_stat:
    case __NR_lstat:
    case __NR_access:
    case __NR_readlink:
        return 0;
    case __NR_openat:
    case __NR_newfstatat:
    case __NR_statx:
    case __NR_faccessat:
    case __NR_readlinkat:
        return 1;
    default:
        return -1;
    }
}

const HChar *call_opened_path(const Syscall *call)
{
    Bool opens = call->number == __NR_open || call->number == __NR_openat;

    return opens && call->result >= 0 ? core_string(call->args[call_path_index(call)]) : NULL;
}

Bool call_makes_thread(const Syscall *call)
{
    /* Valgrind runs a vfork as a fork. */
    return call->number == __NR_clone &&
           (call->args[0] & (VKI_CLONE_VM | VKI_CLONE_VFORK)) == VKI_CLONE_VM;
}

Bool call_makes_process(const Syscall *call)
{
    return call->number == __NR_fork || call->number == __NR_vfork ||
           (call->number == __NR_clone && !call_makes_thread(call));
}

Bool call_reads(const Syscall *call)
{
    switch (call->number) {
    case __NR_read:
    case __NR_readv:
    case __NR_pread64:
    case __NR_preadv:
    case __NR_preadv2:
    case __NR_recvfrom:
    case __NR_recvmsg:
    case __NR_recvmmsg:
    case __NR_accept:
    case __NR_accept4:
    case __NR_splice:
        return True;
    default:
        return False;
    }
}

Bool call_polls(const Syscall *call)
{
    switch (call->number) {
    case __NR_poll:
    case __NR_ppoll:
    case __NR_select:
    case __NR_pselect6:
    case __NR_epoll_wait:
    case __NR_epoll_pwait:
        return True;
    default:
        return False;
    }
}
