/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why control leaves generated code, for a look-up or for the main loop. */
#include "pub_tool_threadstate.h"

#include "host/host.h"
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

/* What the rules remember of one thread. */
typedef struct {
    Bool has_direct; /* the TB that it is translating ends in such a look-up */
    Bool has_indirect;
    Bool next_is_direct;
    Bool found_no_tb;   /* it has left generated code because a look-up failed */
    const HChar *waits; /* how a helper has left generated code in order to wait, or NULL */
    const Int *tb_exit; /* where cpu_tb_exec says how the last TB was left */
} Notes;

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

static Notes *notes_of(ThreadId tid)
{
    static Notes *notes;

    notes = notes ? notes : VG_(calloc)("tcgprof.exit-notes", VG_N_THREADS, sizeof *notes);
    return &notes[tid];
}

/* tb_gen_code starts again with fewer instructions when a TB is too large. */
static void begin_attempt(LandmarkCall *call)
{
    Notes *notes = notes_of(call->tid);

    notes->has_direct = notes->has_indirect = notes->next_is_direct = False;
}

static void begin_direct_jump(LandmarkCall *call)
{
    notes_of(call->tid)->next_is_direct = True;
}

static void end_direct_jump(LandmarkCall *call)
{
    notes_of(call->tid)->next_is_direct = False;
}

static void asked_for_goto_tb(LandmarkCall *call)
{
    notes_of(call->tid)->next_is_direct |= !(UChar)host_result(call->tid);
}

static void emit_lookup(LandmarkCall *call)
{
    Notes *notes = notes_of(call->tid);

    *(notes->next_is_direct ? &notes->has_direct : &notes->has_indirect) = True;
    notes->next_is_direct = False;
}

static void translated(LandmarkCall *call)
{
    const Notes *notes = notes_of(call->tid);
    Addr header = host_result(call->tid);
    Addr code =
        call->returned && (notes->has_direct || notes->has_indirect) ? layout_code_of(header) : 0;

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
    if (notes->has_indirect) {
        tb->reason = notes->has_direct ? LOOKUP_MIXED : LOOKUP_INDIRECT;
    } else if (landmark_member(call, MEMBER_TB_CFLAGS, header) & CF_NO_GOTO_TB) {
        tb->reason = LOOKUP_NO_CHAINING;
    } else {
        tb->reason = LOOKUP_OTHER_PAGE;
    }
}

static void forget_tbs(LandmarkCall *call)
{
    (void)call;
    if (lookup_tbs) {
        VG_(HT_destruct)(lookup_tbs, VG_(free));
        lookup_tbs = NULL;
    }
}

void exit_note_lookup(ThreadId tid, Bool has_failed)
{
    notes_of(tid)->found_no_tb = has_failed;
}

static void enter_generated_code(LandmarkCall *call)
{
    notes_of(call->tid)->tb_exit = (const Int *)landmark_argument(call, 2);
    notes_of(call->tid)->found_no_tb = False;
    notes_of(call->tid)->waits = NULL;
}

static void left_to_spin(LandmarkCall *call)
{
    notes_of(call->tid)->waits = call->returned ? NULL : "spin";
}

static void left_to_halt(LandmarkCall *call)
{
    notes_of(call->tid)->waits = call->returned ? NULL : "halt";
}

static void left_generated_code(LandmarkCall *call)
{
    const Notes *notes = notes_of(call->tid);

    call->label = notes->waits                           ? notes->waits
                  : !call->returned                      ? "exception, halt or restart"
                  : *notes->tb_exit == TB_EXIT_REQUESTED ? "exit request"
                  : host_result(call->tid)               ? "jump not chained yet"
                  : notes->found_no_tb                   ? "look-up found no TB"
                                                         : "change of state";
}

static const Landmark landmarks[] = {
    {"cpu_tb_exec", .covers = COVERS_AFTERMATH, .reads_arguments = True,
     .entered = enter_generated_code, .left = left_generated_code},
    {"helper_lookup_tb_ptr", .by_callers = lookup_label, .mark = lookup_reason},
    {"tb_htable_lookup", .label = "jump cache miss"},
    {"do_syscall", .covers = COVERS_NOTHING, .is_optional = True},
    {"helper_pause", .is_optional = True, .left = left_to_spin},
    {"helper_yield", .is_optional = True, .left = left_to_spin},
    {"helper_wfe", .is_optional = True, .left = left_to_spin},
    {"helper_hlt", .is_optional = True, .left = left_to_halt},
    {"helper_mwait", .is_optional = True, .left = left_to_halt},
    {"helper_wfi", .is_optional = True, .left = left_to_halt},
    {"tb_gen_code", .covers = COVERS_NOTHING, .left = translated},
    {"translator_loop", .entered = begin_attempt},
    {"translator_use_goto_tb", .left = asked_for_goto_tb},
    /* x86 can decide against a goto_tb without asking. */
    {"gen_jmp_rel", .is_optional = True, .entered = begin_direct_jump, .left = end_direct_jump,
     .needed_with = "helper_cc_compute_all"},
    {"tcg_gen_lookup_and_goto_ptr", .entered = emit_lookup},
    {"tcg_region_reset_all", .entered = forget_tbs},
    {NULL},
};

/* cpu_tb_exec is inlined there, so only the look-ups can be seen. */
static const Landmark in_unicorn[] = {
    {"helper_lookup_tb_ptr", .label = "indirect or direct jump"},
    {"tb_htable_lookup", .label = "jump cache miss"},
    {NULL},
};

CauseKind exit_kind = {
    .in_unicorn = in_unicorn,
    .name = "exit",
    .landmarks = landmarks,
};
