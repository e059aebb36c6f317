/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/pass.h"

#include "pub_tool_options.h"

#include "base/notes.h"
#include "base/options.h"
#include "count/hook.h"
#include "count/transfer.h"
#include "engine/vex/cache.h"
#include "engine/vex/exits.h"
#include "engine/vex/faults.h"
#include "engine/vex/floating-point.h"
#include "engine/vex/inputs.h"
#include "repeat/sched/turns.h"
#include "engine/vex/calls.h"
#include "engine/vex/puts.h"

void pass_configure(void)
{
    /* Both would put instructions in a superblock that may not run. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;

    /* QEMU resumes after faults, and a superblock can then be cut anywhere. */
    VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
}

/* Valgrind's check for changed code is left out of a known TB, where only a goto_tb can change. */
IRSB *pass_copy_preamble(const IRSB *in, const Origin *origin, Int *first)
{
    IRSB *out = ir_empty_like(in);

    for (*first = 0; in->stmts[*first]->tag != Ist_IMark; ++*first) {
        if (!origin->tb || in->stmts[*first]->tag == Ist_WrTmp) {
            addStmtToIRSB(out, in->stmts[*first]);
        }
    }
    return out;
}

static void note_undecodable(Addr address)
{
    const UChar *bytes = (const UChar *)address;

    note_incomplete(
        "Valgrind cannot decode the instruction in %s that starts with %02x %02x, and "
        "raised SIGILL. Build the program for an older CPU (no " HOST_UNDECODED_EXTENSION
        "), or use a later "
        "Valgrind.",
        origin_target(address).function->name, (UInt)bytes[0],
        VG_IS_PAGE_ALIGNED(address + 1) ? 0U : bytes[1]);
}

static Insn insn_at(const IRStmt *mark)
{
    Insn insn = insn_decode(mark->Ist.IMark.addr, mark->Ist.IMark.addr + mark->Ist.IMark.len);

    insn.kind = insn.length == mark->Ist.IMark.len ? insn.kind : INSN_DECLINED;
    insn.length = mark->Ist.IMark.len;
    return insn;
}

static UWord turn_ends_word(TurnPoint point)
{
    return turn_ends(point);
}

static void begin(Builder *builder, const Insn *first, Addr key)
{
    IRSB *out = builder->out;
    const Origin *origin = builder->plan.origin;
    TurnPoint point = turn_point_before(origin, insn_is_atomic(first));

    if (key != origin->address) {
        ir_call(out, NULL, IR_HELPER(transfer_redirected), mkIRExprVec_1(ir_word(origin->address)));
    }
    if (origin->span.function->kind == FUNCTION_TCG &&
        (!origin->tb || origin->tb->mixed || origin->address == origin->tb->code.start)) {
        calls_switch_guest(builder);
    }
    if (point != TURN_NONE) {
        IRExpr *ends =
            ir_call_for_word(out, IR_HELPER(turn_ends_word), mkIRExprVec_1(ir_word(point)));

        ir_exit(out, ir_binop(out, Iop_CmpNE64, ends, ir_word(0)), Ijk_Yield, key);
    }
    if (hook_precedes(origin, first)) {
        ir_call(out, NULL, IR_HELPER(hook_run), mkIRExprVec_1(ir_word(origin->address)));
    }
    if (options.cache_sim) {
        cache_start_block();
    }
}

/* Most of the accesses in generated code are to the guest CPU's state, and those never fault. */
static Bool uses_state(const Plan *plan)
{
    Int offset;
    TcgForm form = plan->origin->tb && plan->insn.kind == INSN_PLAIN
                       ? tcg_form(&plan->insn, &offset)
                       : FORM_OTHER;

    return form == FORM_LOADS_STATE || form == FORM_STORES_STATE;
}

/* Copies the statements up to the next instruction, and returns its index. */
static Int copy_insn(Builder *builder, const IRSB *in, Int index, Bool *has_branched)
{
    Int end = index + 1;
    Int last_exit = -1;
    Bool is_safe = uses_state(&builder->plan);

    for (; end < in->stmts_used && in->stmts[end]->tag != Ist_IMark; end++) {
        last_exit = exits_leaves(in->stmts[end]) ? end : last_exit;
    }
    for (Int i = index; i < end; i++) {
        IRStmt *statement = in->stmts[i];
        Bool may_fault = !is_safe && puts_may_fault(statement);

        builder->may_fault |=
            may_fault || (statement->tag == Ist_Exit && statement->Ist.Exit.jk != Ijk_Boring);

        if (exits_leaves(statement)) {
            cache_flush(builder);
            exits_at_side(builder, statement, i == last_exit);
        }
        inputs_copy(builder->out, statement, builder->plan.insn.address);
        puts_note(in->tyenv, statement, may_fault);
        floating_point_watch(builder, statement);
        if (options.cache_sim) {
            cache_note(builder, statement);
        }
    }
    cache_flush(builder);
    *has_branched = last_exit >= 0;
    return end;
}

/* VEX ends a superblock at an instruction that it cannot decode, or that is sure to fault. */
static Bool never_completes(const IRSB *in, const Insn *insn)
{
    return (in->jumpkind == Ijk_NoDecode || in->jumpkind == Ijk_SigTRAP ||
            exits_fault(in->jumpkind)) &&
           insn->address == in->next->Iex.Const.con->Ico.U64;
}

/* Plans an instruction, and adds what comes before its own statements. */
static void begin_insn(Builder *builder, const IRSB *in, Insn insn)
{
    IRSB *out = builder->out;

    if (never_completes(in, &insn)) {
        insn.length = 0;
        if (in->jumpkind == Ijk_NoDecode && !host_is_deliberate_trap(insn.address)) {
            ir_call(out, NULL, IR_HELPER(note_undecodable), mkIRExprVec_1(ir_word(insn.address)));
        }
    }
    plan_insn(&builder->plan, &insn);
    if (builder->plan.guest_transfer) {
        ir_store(out, builder_address(builder, &thread_regs.guest_transfer),
                 IRExpr_Const(IRConst_U32(builder->plan.guest_transfer)));
    }
    if (options.cache_sim && insn.length) {
        cache_fetch(builder);
    }
}

static void cut(IRSB *out, Addr next)
{
    out->next = ir_word(next);
    out->jumpkind = Ijk_Boring;
}

IRSB *pass_instrument(IRSB *in, const Origin *origin, Addr key)
{
    Int index;
    IRSB *out = pass_copy_preamble(in, origin, &index);
    Insn insn = insn_at(in->stmts[index]);
    Bool has_branched = False;
    Builder builder;

    faults_make_exact(in);
    builder_start(&builder, out, origin);
    begin(&builder, &insn, key);
    for (;;) {
        Bool is_goto_tb = origin->tb && tb_is_goto_tb(origin->tb, &insn);
        Bool fuses = insn_float_use(&insn) == FLOAT_FUSES && !never_completes(in, &insn);

        /* For now a goto_tb may be the load of a far target, but QEMU can make it a jump again. */
        insn.kind = is_goto_tb ? INSN_JUMP : insn.kind;
        begin_insn(&builder, in, insn);

        /* VEX's statements for these two are left out, and later ones may depend on them. */
        if (is_goto_tb || fuses) {
            addStmtToIRSB(out, in->stmts[index]);
            if (fuses) {
                floating_point_fuse(&builder);
            }
            cut(out, insn_end(&insn));
            break;
        }
        index = copy_insn(&builder, in, index, &has_branched);
        if (index == in->stmts_used) {
            break;
        }
        insn = insn_at(in->stmts[index]);
        if (builder.has_stepped || !plan_takes(&builder.plan, &insn)) {
            cut(out, insn.address);
            break;
        }
    }
    builder.may_fault |=
        out->jumpkind != Ijk_Boring && out->jumpkind != Ijk_Call && out->jumpkind != Ijk_Ret;
    puts_finish();
    exits_at_end(&builder, has_branched);
    builder_finish(&builder, key);
    return out;
}
