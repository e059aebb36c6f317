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

static const HChar *flush_label(const Visit *visit)
{
    return name_printf("tb_flush, %s", visit_asker(visit, askers, "tb_flush"));
}

static void invalidate(Visit *visit)
{
    visit->label = visit_asker(visit, askers, "tb_");
}

static void ask_for_flush(Visit *visit)
{
    if (!asked.label) {
        asked.label = flush_label(visit);
        asked.guest = visit->guest;
    }
}

/* Whether it does flush shows only later, so the label waits in the note. */
static void begin_flush(Visit *visit)
{
    visit->note = (UWord)(asked.label ? asked.label : flush_label(visit));
    visit->guest = asked.label ? asked.guest : visit->guest;
}

static void flush(Visit *visit)
{
    begin_flush(visit);
    while (visit->outer && visit->outer->note) {
        visit = visit->outer;
    }
    visit->label = (const HChar *)visit->note;
    asked.label = NULL;
}

enum {
    MAY_FLUSH = LANDMARK_OPTIONAL | LANDMARK_CALLERS
};

static const Landmark landmarks[] = {
    {"do_tb_phys_invalidate", .flags = LANDMARK_CALLERS, .entered = invalidate},
    {"page_unprotect", STORE, .flags = LANDMARK_OPTIONAL | LANDMARK_UNCOUNTED},
    {"tb_flush", .flags = MAY_FLUSH, .entered = ask_for_flush},
    {"queue_tb_flush", .flags = MAY_FLUSH, .entered = ask_for_flush},
    {"do_tb_flush", .flags = MAY_FLUSH, .entered = begin_flush},
    {"tb_flush__exclusive_or_serial", .flags = MAY_FLUSH, .entered = begin_flush},
    {"tcg_region_reset_all", .flags = LANDMARK_CALLERS, .entered = flush},
    {NULL},
};

CauseKind invalidation_kind = {
    .cells.name = "invalidation",
    .landmarks = landmarks,
};
