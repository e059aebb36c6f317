/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What makes QEMU throw TBs away: one by one, or all at once in a tb_flush. */
#include "base/names.h"
#include "qemu/landmarks/kinds.h"

#define STORE "store to a page with code"
#define MAPPING "mapping change"

static const Asker askers[] = {
    {"tb_invalidate_phys_range_fast", STORE},
    {"tb_invalidate_phys_page_fast", STORE},
    {"page_unprotect", STORE},
    {"invalidate_and_set_dirty", "write by a device or by QEMU"},
    {"page_set_flags", MAPPING},
    {"target_mmap", MAPPING},
    {"target_mprotect", MAPPING},
    {"target_mremap", MAPPING},
    {"target_munmap", MAPPING},
    {"tb_check_watchpoint", "watchpoint"},
    {"tb_gen_code", "full buffer"},
    {"do_fork", "first thread"},
    {NULL},
};

/* A flush waits until every vCPU has stopped, and serves all who asked. It goes to the first. */
static struct {
    const HChar *label;
    Function *guest;
} asked;

static const HChar *label_invalidation(const Function *const *callers, UInt mark)
{
    (void)mark;
    return landmark_asker(callers, askers, "tb_");
}

static const HChar *label_flush(const Function *const *callers, UInt mark)
{
    (void)mark;
    return name_printf("tb_flush, %s", landmark_asker(callers, askers, "tb_flush"));
}

/* The TBs that it throws away are counted, one by one. */
static void unprotect(LandmarkCall *call)
{
    call->counts = False;
}

static void ask_for_flush(LandmarkCall *call)
{
    if (!asked.label) {
        asked.label = call->label;
        asked.guest = call->guest;
    }
    call->label = NULL;
}

/* Whether it does flush shows only later. Until then the call has the label of no cause. */
static void begin_flush(LandmarkCall *call)
{
    call->label = call->provisional ? NULL : "";
    call->guest = asked.label ? asked.guest : call->guest;
}

static void flush(LandmarkCall *call)
{
    const HChar *label = asked.label ? asked.label : call->label;

    call->relabel = call->provisional ? label : NULL;
    call->label = call->provisional ? NULL : label;
    call->guest = asked.label ? asked.guest : call->guest;
    asked.label = NULL;
}

static const Landmark landmarks[] = {
    {"do_tb_phys_invalidate", .by_callers = label_invalidation},
    {"page_unprotect", STORE, .is_optional = True, .entered = unprotect},
    {"tb_flush", .is_optional = True, .by_callers = label_flush, .entered = ask_for_flush},
    {"queue_tb_flush", .is_optional = True, .by_callers = label_flush, .entered = ask_for_flush},
    {"do_tb_flush", .covers = COVERS_CALL_PROVISIONALLY, .is_optional = True,
     .entered = begin_flush},
    {"tb_flush__exclusive_or_serial", .covers = COVERS_CALL_PROVISIONALLY, .is_optional = True,
     .entered = begin_flush},
    {"tcg_region_reset_all", .by_callers = label_flush, .entered = flush},
    {NULL},
};

CauseKind invalidation_kind = {
    .name = "invalidation",
    .landmarks = landmarks,
};
