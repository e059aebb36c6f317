/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Flushes of the soft TLB, by their reach and by what asked for them. */

#include "base/names.h"
#include "host/host.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/landmarks/tlb-history.h"

static const Asker askers[] = {
    {"cpu_x86_update_cr0", "CR0 write"},
    {"cpu_x86_update_cr3", "CR3 write"},
    {"cpu_x86_update_cr4", "CR4 write"},
    {"helper_flush_page", "invlpg"},
    {"tcg_commit_cpu", "memory map change"},
    {"process_queued_cpu_work", "broadcast"},
    {NULL},
};

static const HChar *label_flush(const HChar *reach, const Function *const *callers)
{
    return name_printf("%s, %s", reach, landmark_asker(callers, askers, "tlb_flush"));
}

static const HChar *label_full(const Function *const *callers, UInt mark)
{
    (void)mark;
    return label_flush("full", callers);
}

static const HChar *label_page(const Function *const *callers, UInt mark)
{
    (void)mark;
    return label_flush("page", callers);
}

static const HChar *label_range(const Function *const *callers, UInt mark)
{
    (void)mark;
    return label_flush("range", callers);
}

#define GUEST_PAGE_BYTES 4096
#define EVERY_ADDRESS ((Range){0, ~0ULL})

static TlbFlush *last_flush;

static void note_flush(const LandmarkCall *call, Range addresses, UInt mmu_indexes)
{
    last_flush = tlb_history_flushed(
        (TlbFlush){landmark_argument(call, 0), addresses, mmu_indexes, call->label, call->guest});
}

static void flush_all(LandmarkCall *call)
{
    note_flush(call, EVERY_ADDRESS, landmark_argument(call, 1));
}

static void flush_page(LandmarkCall *call)
{
    ULong page = landmark_argument(call, 1);

    note_flush(call, (Range){page, page + GUEST_PAGE_BYTES}, landmark_argument(call, 2));
}

/* Its TLBFlushRangeData is passed by value: an address, a length and the indexes. */
static void flush_range(LandmarkCall *call)
{
    const ULong *data = (const ULong *)host_structure_argument(call->tid, 1);

    note_flush(call, (Range){data[0], data[0] + data[1]}, data[2]);
}

/* QEMU empties a whole MMU index for a page within a large page, or for a long range. */
static void widen(LandmarkCall *call)
{
    if (call->outer && call->outer == call->provisional) {
        const HChar *asker = VG_(strchr)(call->outer, ',');

        call->relabel = name_printf("%s widened to full%s",
                                    name_prefix(call->outer, asker - call->outer), asker);
        last_flush->addresses = EVERY_ADDRESS;
        last_flush->label = call->relabel;
    }
}

static const Landmark landmarks[] = {
    {"tlb_flush_by_mmuidx_async_work", .by_callers = label_full, .entered = flush_all},
    {"tlb_flush_page_by_mmuidx_async_0", .covers = COVERS_CALL_PROVISIONALLY,
     .by_callers = label_page, .entered = flush_page},
    {"tlb_flush_range_by_mmuidx_async_0", .covers = COVERS_CALL_PROVISIONALLY,
     .by_callers = label_range, .entered = flush_range},
    /* The first calls the second, and a compiler may inline either. */
    {"tlb_flush_one_mmuidx_locked", .is_optional = True, .entered = widen},
    {"tlb_mmu_resize_locked", .is_optional = True, .entered = widen},
    {NULL},
};

#define OUTERMOST(function, rule)                                 \
    {                                                             \
        function, .by_callers = (rule), .is_outermost_only = True \
    }

static const Landmark in_unicorn[] = {
    OUTERMOST("tlb_flush", label_full),
    OUTERMOST("tlb_flush_all_cpus_synced", label_full),
    OUTERMOST("tlb_flush_by_mmuidx", label_full),
    OUTERMOST("tlb_flush_by_mmuidx_all_cpus_synced", label_full),
    OUTERMOST("tlb_flush_page", label_page),
    OUTERMOST("tlb_flush_page_all_cpus_synced", label_page),
    OUTERMOST("tlb_flush_page_by_mmuidx", label_page),
    OUTERMOST("tlb_flush_page_by_mmuidx_all_cpus_synced", label_page),
    {NULL},
};

CauseKind tlb_flush_kind = {
    .in_unicorn = in_unicorn,
    .name = "tlb-flush",
    .landmarks = landmarks,
    .not_in_user_mode = "user mode has no soft TLB.",
};
