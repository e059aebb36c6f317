/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/landmarks/landmark.h"

#include "base/names.h"
#include "host/host.h"
#include "qemu/program.h"
#include "symbols/objects.h"

const HChar *landmark_asker(const Function *const *callers, const Asker *askers,
                            const HChar *plumbing)
{
    for (; *callers; callers++) {
        const HChar *name = (*callers)->name;

        for (const Asker *asker = askers; asker->function; asker++) {
            if (program_names(name, asker->function)) {
                return asker->words;
            }
        }
        if (!VG_(strstr)(name, plumbing)) {
            return name_prefix(name, program_stem(name));
        }
    }
    return "unknown caller";
}

UWord landmark_argument(const LandmarkCall *call, UInt index)
{
    return host_argument(call->tid, index);
}

UWord landmark_member(const LandmarkCall *call, Member member, Addr structure)
{
    const DwarfMember *found = layout_member(member, call->function);

    if (!found) {
        call->kind->lack = name_printf("this QEMU has no debug info for %s. Build it with -g.",
                                       layout_member_name(member));
    }
    return found ? dwarf_member_read(found, structure) : 0;
}
