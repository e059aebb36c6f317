/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The part of host.h that is the same on every host. */
#include "host/host.h"

#include "libvex.h"

#include "base/names.h"
#include "valgrind/core.h"

UWord host_result(ThreadId tid)
{
    return host_get(core_registers(tid), HOST_RESULT);
}

void host_set_sp(ThreadId tid, Addr sp)
{
    host_set(core_registers(tid), HOST_SP, sp);
    tl_assert(VG_(get_SP)(tid) == sp);
}

const HChar *host_describe_cpu(void)
{
    VexArch architecture;
    VexArchInfo info;

    VG_(machine_get_VexArchInfo)(&architecture, &info);
    return name_intern(LibVEX_ppVexHwCaps(architecture, info.hwcaps));
}
