/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Flushes of the soft TLB, by their reach and by what asked for them. */
#include "base/names.h"
#include "qemu/landmarks/kinds.h"

static const Asker askers[] = {
    {"cpu_x86_update_cr0", "CR0 write"},
    {"cpu_x86_update_cr3", "CR3 write"},
    {"cpu_x86_update_cr4", "CR4 write"},
    {"helper_flush_page", "invlpg"},
    {"tcg_commit_cpu", "memory map change"},
    {"process_queued_cpu_work", "broadcast"},
    {NULL},
};

static void add_asker(Visit *visit)
{
    const HChar *asker = visit_asker(visit, askers, "tlb_flush");

    visit->note = (UWord)asker;
    visit->label = name_printf("%s, %s", visit->label, asker);
}

static void flush_full(Visit *visit)
{
    add_asker(visit);
    visit->note = 0;
}

/* QEMU empties a whole MMU index for a page within a large page, or for a long range. */
static void widen(Visit *visit)
{
    Visit *flush = visit->outer;

    if (flush && flush->note) {
        flush->label = name_printf("%s widened to full, %s", flush->landmark->label,
                                   (const HChar *)flush->note);
    }
}

static const Landmark landmarks[] = {
    {"tlb_flush_by_mmuidx_async_work", "full", .flags = LANDMARK_CALLERS, .entered = flush_full},
    {"tlb_flush_page_by_mmuidx_async_0", "page", .flags = LANDMARK_CALLERS, .entered = add_asker},
    {"tlb_flush_range_by_mmuidx_async_0", "range", .flags = LANDMARK_CALLERS, .entered = add_asker},
    /* The first calls the second, and a compiler may inline either. */
    {"tlb_flush_one_mmuidx_locked", .flags = LANDMARK_OPTIONAL, .entered = widen},
    {"tlb_mmu_resize_locked", .flags = LANDMARK_OPTIONAL, .entered = widen},
    {NULL},
};

CauseKind tlb_flush_kind = {
    .cells.name = "tlb-flush",
    .landmarks = landmarks,
    .not_in_user_mode = "user mode has no soft TLB.",
};
