/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/landmarks/landmark.h"

#include "base/names.h"
#include "symbols/objects.h"

SizeT landmark_stem(const HChar *symbol)
{
    return VG_(strcspn)(symbol, ".");
}

Bool landmark_is(const HChar *symbol, const HChar *function)
{
    return starts_with(symbol, function) && landmark_stem(symbol) == VG_(strlen)(function);
}

const HChar *visit_asker(const Visit *visit, const Asker *askers, const HChar *plumbing)
{
    for (const Function *const *caller = visit->callers; *caller; caller++) {
        const HChar *name = (*caller)->name;

        for (const Asker *asker = askers; asker->function; asker++) {
            if (landmark_is(name, asker->function)) {
                return asker->words;
            }
        }
        if (!VG_(strstr)(name, plumbing)) {
            return name_prefix(name, landmark_stem(name));
        }
    }
    return "unknown caller";
}

UWord visit_member(Visit *visit, Addr structure, const HChar *type, const HChar *member,
                   DwarfMember *known)
{
    if (known->size || dwarf_member(objects_unit_of(visit->host), type, member, known)) {
        return dwarf_member_read(known, structure);
    }
    visit->kind->cells.lack =
        name_printf("this QEMU has no debug info for %s.%s. Build it with -g.", type, member);
    return 0;
}
