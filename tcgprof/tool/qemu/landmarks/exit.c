/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why control leaves generated code, for a look-up or for the main loop. */
#include "qemu/landmarks/kinds.h"
#include "qemu/layout.h"

enum {
    CF_NO_GOTO_TB = 0x200,
    TB_EXIT_REQUESTED = 3,
};

/* Why a TB ends in a look-up. It is noted at translation, and marks the TB's call. */
typedef enum {
    LOOKUP_INDIRECT,
    LOOKUP_OTHER_PAGE,
    LOOKUP_NO_CHAINING,
    LOOKUP_MIXED,
    LOOKUP_UNKNOWN,
    LOOKUP_REASONS
} LookupReason;

/* In the note of a translation. */
enum {
    HAS_INDIRECT = 1,
    HAS_DIRECT = 2,
    NEXT_IS_DIRECT = 4,
};

typedef struct {
    VgHashNode node; /* keyed by the address of its code */
    LookupReason reason;
} LookupTb;

static VgHashTable *lookup_tbs;

static UInt lookup_reason(Addr code)
{
    const LookupTb *tb = lookup_tbs ? VG_(HT_lookup)(lookup_tbs, code) : NULL;

    return tb ? tb->reason : LOOKUP_UNKNOWN;
}

static const HChar *lookup_label(const Function *const *callers, UInt reason)
{
    static const HChar *const labels[LOOKUP_REASONS] = {
        "indirect jump or return", "jump across pages", "jump with chaining off",
        "indirect or direct jump", "look-up for an unknown reason"};

    (void)callers;
    return labels[reason];
}

/* That of the visit to tb_gen_code. */
static UWord *translation_note(Visit *visit)
{
    while (visit->outer && !(visit->landmark->flags & LANDMARK_APART)) {
        visit = visit->outer;
    }
    return &visit->note;
}

/* tb_gen_code starts again with fewer instructions when a TB is too large. */
static void begin_attempt(Visit *visit)
{
    *translation_note(visit) = 0;
}

static void begin_direct_jump(Visit *visit)
{
    *translation_note(visit) |= NEXT_IS_DIRECT;
}

static void end_direct_jump(Visit *visit)
{
    *translation_note(visit) &= ~(UWord)NEXT_IS_DIRECT;
}

static void asked_for_goto_tb(Visit *visit)
{
    if (!(UChar)visit->result) {
        begin_direct_jump(visit);
    }
}

static void emit_lookup(Visit *visit)
{
    UWord *note = translation_note(visit);

    *note |= *note & NEXT_IS_DIRECT ? HAS_DIRECT : HAS_INDIRECT;
    end_direct_jump(visit);
}

static void translated(Visit *visit)
{
    static DwarfMember cflags;
    UWord has = visit->note & (HAS_DIRECT | HAS_INDIRECT);
    Addr code = visit->returned && has ? layout_code_of(visit->result) : 0;

    if (!code) {
        return;
    }
    lookup_tbs = lookup_tbs ? lookup_tbs : VG_(HT_construct)("tcgprof.lookup-tbs");

    LookupTb *tb = VG_(HT_lookup)(lookup_tbs, code);

    if (!tb) {
        tb = VG_(malloc)("tcgprof.lookup-tb", sizeof *tb);
        tb->node.key = code;
        VG_(HT_add_node)(lookup_tbs, tb);
    }
    if (has != HAS_DIRECT) {
        tb->reason = has == HAS_INDIRECT ? LOOKUP_INDIRECT : LOOKUP_MIXED;
    } else if (visit_member(visit, visit->result, "TranslationBlock", "cflags", &cflags) &
               CF_NO_GOTO_TB) {
        tb->reason = LOOKUP_NO_CHAINING;
    } else {
        tb->reason = LOOKUP_OTHER_PAGE;
    }
}

static void forget_tbs(Visit *visit)
{
    (void)visit;
    if (lookup_tbs) {
        VG_(HT_destruct)(lookup_tbs, VG_(free));
        lookup_tbs = NULL;
    }
}

/* Generated code leaves in the same way after a look-up that fails as after a change of state. */
static void searched_hash_table(Visit *visit)
{
    if (visit->outer) {
        visit->outer->note = visit->returned && !visit->result;
    }
}

static void left_generated_code(Visit *visit)
{
    const Int *tb_exit = (const Int *)visit->arguments[2];

    visit->label = !visit->returned                ? "exception, halt or restart"
                   : *tb_exit == TB_EXIT_REQUESTED ? "exit request"
                   : visit->result                 ? "jump not chained yet"
                   : visit->note                   ? "look-up found no TB"
                                                   : "change of state";
}

static const Landmark landmarks[] = {
    {"cpu_tb_exec", .flags = LANDMARK_AFTERMATH | LANDMARK_ARGUMENTS, .left = left_generated_code},
    {"helper_lookup_tb_ptr", .by_path = lookup_label, .mark = lookup_reason},
    {"tb_htable_lookup", "jump cache miss", .left = searched_hash_table},
    {"do_syscall", .flags = LANDMARK_OPTIONAL | LANDMARK_APART},

    {"tb_gen_code", .flags = LANDMARK_APART, .left = translated},
    {"translator_loop", .entered = begin_attempt},
    {"translator_use_goto_tb", .left = asked_for_goto_tb},
    /* x86 can decide against a goto_tb without asking. */
    {"gen_jmp_rel", .flags = LANDMARK_OPTIONAL, .entered = begin_direct_jump,
     .left = end_direct_jump, .needed_with = "helper_cc_compute_all"},
    {"tcg_gen_lookup_and_goto_ptr", .entered = emit_lookup},
    {"tcg_region_reset_all", .entered = forget_tbs},
    {NULL},
};

CauseKind exit_kind = {
    .cells.name = "exit",
    .landmarks = landmarks,
};
