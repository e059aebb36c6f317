/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads and writes of memory regions that are not RAM. The landmarks are where QEMU's trace events
 * memory_region_ops_* are, and no compiler can inline or clone them, for they are passed around.
 */
#include "base/names.h"
#include "qemu/landmarks/kinds.h"

static void name_region(LandmarkCall *call)
{
    Addr region = landmark_argument(call, 0);
    const HChar *name = (const HChar *)landmark_member(call, MEMBER_REGION_NAME, region);

    /* A subpage only passes the access on to the regions that share its page. */
    call->label = landmark_member(call, MEMBER_REGION_SUBPAGE, region)
                      ? NULL
                      : name_printf("%s, %s", name && *name ? name : "(unnamed)", call->label);
}

static const Landmark landmarks[] = {
    {"memory_region_read_accessor", "read", .reads_arguments = True, .entered = name_region},
    {"memory_region_read_with_attrs_accessor", "read", .reads_arguments = True,
     .entered = name_region},
    {"memory_region_write_accessor", "write", .reads_arguments = True, .entered = name_region},
    {"memory_region_write_with_attrs_accessor", "write", .reads_arguments = True,
     .entered = name_region},
    {NULL},
};

static const Landmark in_unicorn[] = {
    {"memory_region_dispatch_read", .label = "uc_mmio_map, read"},
    {"memory_region_dispatch_write", .label = "uc_mmio_map, write"},
    {NULL},
};

CauseKind device_kind = {
    .in_unicorn = in_unicorn,
    .name = "device",
    .landmarks = landmarks,
    .not_in_user_mode = "user mode has no devices.",
};
