/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a miss in the soft TLB leads to. */
#include "qemu/landmarks/kinds.h"
#include "qemu/landmarks/tlb-history.h"
#include "qemu/program.h"

/*
 * As MMUAccessType, and then what a helper does before an access whose type its name does not tell.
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
static const HChar *const small_walks[] = BY_ACCESS("entry smaller than a page");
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
                !program_names(name, "probe_access_internal")) {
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

/* No target has pages as small as this. */
#define SMALL_ENTRY_BITS 8

/* What threw out the page of the walk that is beginning, or NULL. */
static const TlbFlush *walk_follows;

static const HChar *label_victim_search(const Function *const *callers, UInt mark)
{
    (void)mark;
    return victim_hits[access_of(callers)];
}

/*
 * QEMU calls victim_tlb_hit() before every page walk. When it misses, its cost belongs to the walk
 * that follows, so that "victim hit" counts only the calls that found an entry. The exception is an
 * atomic access to a page that it may not read, which walks only to raise the fault.
 */
static void walk(LandmarkCall *call)
{
    UInt access = (UInt)landmark_argument(call, 2) % PROBE;

    TlbPage page = {landmark_argument(call, 0), landmark_argument(call, 1),
                    landmark_argument(call, 3), call->guest_process};
    Bool is_small = tlb_history_is_small(page);

    walk_follows = call->outer || is_small ? NULL : tlb_history_thrown_out(page);
    call->label = (is_small ? small_walks : walks)[access];
    if (!call->outer && call->provisional && starts_with(call->provisional, "victim hit") &&
        (access != LOAD || !program_names(call->caller->name, "atomic_mmu_lookup"))) {
        call->relabel = call->label;
        call->counts = False;
    }
}

static void fill(LandmarkCall *call)
{
    static const DwarfMember *page_size;
    static Bool has_looked;
    TlbPage page = {landmark_argument(call, 0), landmark_argument(call, 2),
                    landmark_argument(call, 1), call->guest_process};

    page_size = has_looked ? page_size : layout_member(MEMBER_PAGE_SIZE, call->function);
    has_looked = True;
    tlb_history_filled(page, page_size && dwarf_member_read(page_size, landmark_argument(call, 3)) <
                                              SMALL_ENTRY_BITS);
}

static void read_mmio(LandmarkCall *call)
{
    call->label = mmio[(UInt)landmark_argument(call, 6) % PROBE];
}

static void relabel_outer(LandmarkCall *call)
{
    call->relabel = call->outer && call->outer == call->provisional ? call->label : NULL;
    call->label = NULL;
}

/* A walk reads and writes the page tables through the TLB. That is a part of the walk. */
static const Landmark landmarks[] = {
    {"victim_tlb_hit", .covers = COVERS_CALL_PROVISIONALLY, .by_callers = label_victim_search,
     .is_outermost_only = True},
    {"tlb_fill_align", .reads_arguments = True, .is_outermost_only = True, .entered = walk},
    {"tlb_set_page_full", .reads_arguments = True, .entered = fill},
    {"notdirty_write", "clean page, store", COVERS_CALL_PROVISIONALLY, .is_outermost_only = True},
    {"tb_invalidate_phys_range_fast", "page with code, store", .entered = relabel_outer},
    {"do_ld_mmio_beN", .covers = COVERS_CALL_PROVISIONALLY, .reads_arguments = True,
     .is_outermost_only = True, .entered = read_mmio},
    {"do_ld16_mmio_beN", "MMIO, load", COVERS_CALL_PROVISIONALLY, .is_outermost_only = True},
    {"do_st_mmio_leN", "MMIO, store", COVERS_CALL_PROVISIONALLY, .is_outermost_only = True},
    {"do_st16_mmio_leN", "MMIO, store", COVERS_CALL_PROVISIONALLY, .is_outermost_only = True},
    /* Only a TB's last instruction may reach a device. Any other is run again, in its own TB. */
    {"cpu_io_recompile", "MMIO in mid-TB, restarted", .entered = relabel_outer},
    {NULL},
};

static void walk_in_unicorn(LandmarkCall *call)
{
    call->label = walks[(UInt)landmark_argument(call, 3) % PROBE];
}

/* Unicorn asks at each store whether the page holds code. What else asks is an invalidation. */
static const HChar *label_code_check(const Function *const *callers, UInt mark)
{
    (void)mark;
    return callers[0] && starts_with(callers[0]->name, "tb_invalidate") ? NULL
                                                                        : "check for code, store";
}

static void add_cost_only(LandmarkCall *call)
{
    call->counts = False;
}

#define WALK(function)                                                                       \
    {                                                                                        \
        function, .is_optional = True, .is_outermost_only = True, .entered = walk_in_unicorn \
    }

static const Landmark in_unicorn[] = {
    WALK("arm_cpu_tlb_fill"),
    WALK("m68k_cpu_tlb_fill"),
    WALK("mips_cpu_tlb_fill"),
    WALK("ppc_cpu_tlb_fill"),
    WALK("riscv_cpu_tlb_fill"),
    WALK("s390_cpu_tlb_fill"),
    WALK("sparc_cpu_tlb_fill"),
    WALK("tricore_cpu_tlb_fill"),
    WALK("x86_cpu_tlb_fill"),
    {"page_collection_lock", .by_callers = label_code_check},
    {"tb_invalidate_phys_page_fast", .by_callers = label_code_check, .entered = add_cost_only},
    {"page_collection_unlock", .by_callers = label_code_check, .entered = add_cost_only},
    {NULL},
};

CauseKind tlb_fill_kind = {
    .in_unicorn = in_unicorn,
    .name = "tlb-fill",
    .landmarks = landmarks,
    .since = "9.2",
    .not_in_user_mode = "user mode has no soft TLB.",
};

/* The rule of tlb-fill has just run, since the kinds of one function go by name. */
static void refill(LandmarkCall *call)
{
    call->label = walk_follows ? walk_follows->label : NULL;
    call->guest = walk_follows && walk_follows->guest ? walk_follows->guest : call->guest;
    walk_follows = NULL;
}

static const Landmark refills[] = {
    {"tlb_fill_align", .reads_arguments = True, .entered = refill},
    {"tlb_set_page_full", .reads_arguments = True},
    {"tlb_flush_by_mmuidx_async_work", .reads_arguments = True},
    {"tlb_flush_page_by_mmuidx_async_0", .reads_arguments = True},
    {"tlb_flush_range_by_mmuidx_async_0", .reads_arguments = True},
    {NULL},
};

CauseKind tlb_refill_kind = {
    .name = "tlb-refill",
    .landmarks = refills,
    .since = "9.2",
    .not_in_unicorn = "Unicorn does not export the functions that flush its TLB.",
    .not_in_user_mode = "user mode has no soft TLB.",
};
