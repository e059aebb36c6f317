/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads and writes of memory regions that are not RAM. The landmarks are where QEMU's trace events
 * memory_region_ops_* are, and no compiler can inline or clone them, for they are passed around.
 */
#include "base/names.h"
#include "qemu/landmarks/kinds.h"

static void name_region(Visit *visit)
{
    static DwarfMember subpage;
    static DwarfMember name;
    Addr region = visit->arguments[0];

    /* This only passes the access on to the regions that share its page. */
    if (visit_member(visit, region, "MemoryRegion", "subpage", &subpage)) {
        visit->label = NULL;
        return;
    }

    const HChar *text = (const HChar *)visit_member(visit, region, "MemoryRegion", "name", &name);

    visit->label = name_printf("%s, %s", text && *text ? text : "(unnamed)", visit->label);
}

static const Landmark landmarks[] = {
    {"memory_region_read_accessor", "read", .flags = LANDMARK_ARGUMENTS, .entered = name_region},
    {"memory_region_read_with_attrs_accessor", "read", .flags = LANDMARK_ARGUMENTS,
     .entered = name_region},
    {"memory_region_write_accessor", "write", .flags = LANDMARK_ARGUMENTS, .entered = name_region},
    {"memory_region_write_with_attrs_accessor", "write", .flags = LANDMARK_ARGUMENTS,
     .entered = name_region},
    {NULL},
};

CauseKind device_kind = {
    .cells.name = "device",
    .landmarks = landmarks,
    .not_in_user_mode = "user mode has no devices.",
};
