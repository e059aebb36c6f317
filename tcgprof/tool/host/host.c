/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/host.h"

#include "libvex.h"

#include "base/names.h"
#include "host/insn.h"
#include "host/registers.h"
#include "valgrind/core.h"

enum {
    MACHINE_386 = 3,
    MACHINE_X86_64 = 62
};

UWord host_argument(ThreadId tid, UInt index)
{
    static const Int arguments[] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                    HOST_REGISTER(RCX), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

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

void *host_spare_registers(ThreadId tid)
{
    tl_assert(host_get(core_registers(tid), HOST_SP) == VG_(get_SP)(tid));
    return (UChar *)core_registers(tid) + HOST_REGISTERS_BYTES;
}

Bool host_runs_machine(UInt machine)
{
    return machine == MACHINE_386 || machine == MACHINE_X86_64;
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
             displaced(end) - (Addr)code + code_address == target) ||
            (bytes[2] == 0xbf && displaced(end) - end == target)) {
            return code_address + at + 2;
        }
    }
    return 0;
}
