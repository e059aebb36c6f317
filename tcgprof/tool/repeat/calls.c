/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/calls.h"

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
    const SizeT room = CORE_SCRATCH_BYTES / COUNT_OF(call->args);
    UChar *copy = core_scratch(call->tid) + index * room;

    tl_assert(index >= 0 && size <= room);
    VG_(memmove)(copy, data, size);
    call->args[index] = (Addr)copy;
}

void call_replace_path(Syscall *call, Int index, const HChar *path)
{
    SizeT length = MIN(VG_(strlen)(path), VKI_PATH_MAX);

    call_replace(call, index, path, length + 1);
    ((HChar *)call->args[index])[length] = '\0';
}
