/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a miss in the soft TLB leads to. */
#include "qemu/landmarks/kinds.h"

/* As MMUAccessType, and then what a helper does before an access whose type its name does not tell.
 */
enum {
    LOAD,
    STORE,
    FETCH,
    PROBE
};

#define BY_ACCESS(what)                                               \
    {                                                                 \
        what ", load", what ", store", what ", fetch", what ", probe" \
    }

static const HChar *const victim_hits[] = BY_ACCESS("victim hit");
static const HChar *const walks[] = BY_ACCESS("page walk");
static const HChar *const mmio[] = BY_ACCESS("MMIO");

/* By how a function's name begins. */
static const struct {
    const HChar *start;
    UInt access;
} accessors[] = {
    {"do_ld", LOAD},       {"helper_ld", LOAD},           {"cpu_ld", LOAD},
    {"do_st", STORE},      {"helper_st", STORE},          {"cpu_st", STORE},
    {"atomic_mmu", STORE}, {"get_page_addr_code", FETCH}, {"probe_access", PROBE},
};

static UInt access_of(const Function *const *callers)
{
    for (; *callers; callers++) {
        const HChar *name = (*callers)->name;

        for (UInt i = 0; i < COUNT_OF(accessors); i++) {
            if (starts_with(name, accessors[i].start) &&
                !landmark_is(name, "probe_access_internal")) {
                /* The loads of code share their insides with the others. */
                return accessors[i].access == LOAD && callers[1] &&
                               ends_with(callers[1]->name, "_code_mmu")
                           ? FETCH
                           : accessors[i].access;
            }
        }
    }
    return PROBE;
}

/* A walk reads and writes the page tables through the TLB. That is a part of the walk. */
static const HChar *label_victim_search(const Function *const *callers, UInt mark)
{
    (void)mark;
    for (const Function *const *caller = callers; *caller; caller++) {
        if (landmark_is((*caller)->name, "tlb_fill_align")) {
            return NULL;
        }
    }
    return victim_hits[access_of(callers)];
}

static void keep_outermost(Visit *visit)
{
    visit->label = visit->outer ? NULL : visit->label;
}

/*
 * It follows a search of the victims that failed. All those run the same instructions, and the
 * first search is one. But an atomic access that may not read begins a second walk, only for the
 * fault.
 */
static void walk(Visit *visit)
{
    UInt access = (UInt)visit->arguments[2] % PROBE;

    visit->label = walks[access];
    visit->claims = access != LOAD || !landmark_is(visit->callers[0]->name, "atomic_mmu_lookup");
    keep_outermost(visit);
}

static void read_mmio(Visit *visit)
{
    visit->label = mmio[(UInt)visit->arguments[6] % PROBE];
    keep_outermost(visit);
}

static void relabel_outer(const Visit *visit, const HChar *label)
{
    if (visit->outer && visit->outer->label) {
        visit->outer->label = label;
    }
}

static void page_has_code(Visit *visit)
{
    relabel_outer(visit, "page with code, store");
}

/* Only a TB's last instruction may reach a device. Any other is run again in a TB of its own. */
static void restart(Visit *visit)
{
    relabel_outer(visit, "MMIO in mid-TB, restarted");
}

static const Landmark landmarks[] = {
    {"victim_tlb_hit", .flags = LANDMARK_FIRST_CALL, .by_path = label_victim_search},
    {"tlb_fill_align", .flags = LANDMARK_ARGUMENTS | LANDMARK_CALLERS, .entered = walk},
    {"notdirty_write", "clean page, store", .entered = keep_outermost},
    {"tb_invalidate_phys_range_fast", .entered = page_has_code},
    {"do_ld_mmio_beN", .flags = LANDMARK_ARGUMENTS, .entered = read_mmio},
    {"do_ld16_mmio_beN", "MMIO, load", .entered = keep_outermost},
    {"do_st_mmio_leN", "MMIO, store", .entered = keep_outermost},
    {"do_st16_mmio_leN", "MMIO, store", .entered = keep_outermost},
    {"cpu_io_recompile", .entered = restart},
    {NULL},
};

CauseKind tlb_fill_kind = {
    .cells.name = "tlb-fill",
    .landmarks = landmarks,
    .since = "9.2",
    .not_in_user_mode = "user mode has no soft TLB.",
};
