/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/host.h"

#include "libvex.h"

#include "base/names.h"
#include "host/registers.h"
#include "valgrind/core.h"

enum {
    MACHINE_386 = 3,
    LEA_BYTES = 7,
};

Addr host_displaced(Addr end)
{
    Int displacement;

    VG_(memcpy)(&displacement, (const void *)(end - 4), 4);
    return end + (Long)displacement;
}

UWord host_argument(ThreadId tid, UInt index)
{
    static const Int arguments[] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                    HOST_REGISTER(RCX), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

    if (index >= COUNT_OF(arguments)) {
        return ((const UWord *)(VG_(get_SP)(tid) +
                                HOST_RETURN_ADDRESS_BYTES))[index - COUNT_OF(arguments)];
    }
    return host_get(core_registers(tid), arguments[index]);
}

UWord host_result(ThreadId tid)
{
    return host_get(core_registers(tid), HOST_RESULT);
}

void host_set_sp(ThreadId tid, Addr sp)
{
    host_set(core_registers(tid), HOST_SP, sp);
    tl_assert(VG_(get_SP)(tid) == sp);
}

Bool host_is_deliberate_trap(Addr instruction)
{
    const UChar *bytes = (const UChar *)instruction;

    /* hlt, ud2, ud1 and ud0. */
    return bytes[0] == 0xf4 || (bytes[0] == 0x0f && core_readable(instruction, 2) &&
                                (bytes[1] == 0x0b || bytes[1] == 0xb9 || bytes[1] == 0xff));
}

Bool host_runs_machine(UInt machine)
{
    return machine == MACHINE_386 || machine == HOST_MACHINE;
}

const HChar *host_describe_cpu(void)
{
    VexArch architecture;
    VexArchInfo info;

    VG_(machine_get_VexArchInfo)(&architecture, &info);
    return name_intern(LibVEX_ppVexHwCaps(architecture, info.hwcaps));
}

ULong host_find_reference(const UChar *code, SizeT size, ULong code_address, ULong target)
{
    for (SizeT at = 0; at + LEA_BYTES <= size; at++) {
        const UChar *bytes = code + at;
        Addr end = (Addr)bytes + LEA_BYTES;

        /* lea from rip, or, in a program at a fixed address, mov of a constant to edi. */
        if ((bytes[1] == 0x8d && (bytes[2] & 0xc7) == 0x05 &&
             host_displaced(end) - (Addr)code + code_address == target) ||
            (bytes[2] == 0xbf && host_displaced(end) - end == target)) {
            return code_address + at + 2;
        }
    }
    return 0;
}
