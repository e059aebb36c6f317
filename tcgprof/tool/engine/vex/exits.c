/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/exits.h"

#include "count/progress.h"
#include "count/transfer.h"
#include "engine/vex/branch.h"
#include "qemu/program.h"
#include "repeat/sched/turns.h"
#include "qemu/buffer.h"
#include "engine/vex/calls.h"

Bool exits_fault(IRJumpKind kind)
{
    return kind == Ijk_SigSEGV || kind == Ijk_SigBUS || kind == Ijk_SigILL || kind == Ijk_SigFPE ||
           kind == Ijk_SigFPE_IntDiv || kind == Ijk_SigFPE_IntOvf;
}

Bool exits_leaves(const IRStmt *statement)
{
    return statement->tag == Ist_Exit && !exits_fault(statement->Ist.Exit.jk);
}

static Going going_of(const Insn *insn, IRJumpKind kind, Addr target)
{
    /* VEX takes every direct jump of arm64's for a call. */
    if (kind != Ijk_Boring && insn->kind != INSN_JUMP) {
        return kind == Ijk_Call || kind == Ijk_NoRedir ? GOES_CALLING
               : kind == Ijk_Ret                       ? GOES_RETURNING
                                                       : GOES_TO_CORE;
    }
    return insn->kind == INSN_JUMP || (target != insn_end(insn) && insn->kind != INSN_REP)
               ? GOES_JUMPING
               : GOES_ON;
}

static IRExpr *amount_if(IRSB *out, IRExpr *guard, UWord amount)
{
    return !guard        ? ir_word(amount)
           : amount == 1 ? ir_unop(out, Iop_1Uto64, guard)
                         : ir_choose(out, guard, ir_word(amount), ir_word(0));
}

/* `guard` is NULL at the end of the superblock. */
static void look_if_taken(UWord is_taken)
{
    if (is_taken) {
        turn_ends_in_loop(0);
    }
}

static void look_if_backwards(Addr tb, Addr goto_tb)
{
    if (tb <= goto_tb) {
        turn_ends_in_loop(tb);
    }
}

/* A look is seldom due, so only then does C find out whether the exit closes a loop. */
static void look_in_loop(Builder *builder, const Exit *exit, IRExpr *guard, IRExpr *target)
{
    IRSB *out = builder->out;
    IRExpr *is_due = count_takes_turns
                         ? NULL
                         : ir_binop(out, Iop_CmpLE64U, builder_load(builder, &thread_regs.look_due),
                                    builder_load(builder, &thread_regs.steps));

    if (exit->way == WAY_GOTO_TB) {
        ir_call(out, is_due, IR_HELPER(look_if_backwards),
                mkIRExprVec_2(target, ir_word(builder->plan.insn.address)));
    } else if (guard) {
        ir_call(out, is_due, IR_HELPER(look_if_taken), mkIRExprVec_1(amount_if(out, guard, 1)));
    } else {
        ir_call(out, is_due, IR_HELPER(turn_ends_in_loop),
                mkIRExprVec_1(exit->is_goto_ptr ? target : ir_word(0)));
    }
}

/* A branch ends its superblock, and both its ways take the same steps. */
static void add_steps(Builder *builder, const Exit *exit, IRExpr *guard)
{
    IRSB *out = builder->out;

    if (builder->has_stepped) {
        return;
    }
    builder->has_stepped = builder->plan.insn.kind == INSN_BRANCH;
    guard = builder->has_stepped ? NULL : guard;
    ir_add_to(out, builder->regs, offsetof(ThreadRegs, steps), amount_if(out, guard, exit->steps));
    if (exit->progress) {
        ir_add_to(out, builder->regs, offsetof(ThreadRegs, progress),
                  amount_if(out, guard, exit->progress));
    }
}

/* `guard` is NULL at the end of the superblock. */
static void leave(Builder *builder, const Exit *exit, IRExpr *guard, IRExpr *target)
{
    IRSB *out = builder->out;

    builder_add_to_slot(builder, exit->slot, amount_if(out, guard, 1));
    add_steps(builder, exit, guard);
    if (exit->way == WAY_JUMP && guard) {
        ir_call(out, guard, IR_HELPER(transfer_through),
                mkIRExprVec_2(builder_keep_exit(builder, exit), target));
    } else if (exit->way == WAY_JUMP) {
        calls_jump(builder, exit, target);
    } else if (exit->way == WAY_CALL) {
        calls_call(builder, exit, target);
    } else if (exit->way == WAY_PUSHED_CALL) {
        ir_call(out, guard, IR_HELPER(transfer_call),
                mkIRExprVec_2(builder_keep_exit(builder, exit), target));
    } else if (exit->way == WAY_RETURN) {
        calls_return(builder, target);
    }
    if (exit->loops || exit->way == WAY_GOTO_TB) {
        look_in_loop(builder, exit, guard, target);
    }
}

void exits_at_side(Builder *builder, const IRStmt *statement, Bool is_last)
{
    IRSB *out = builder->out;
    IRExpr *guard = statement->Ist.Exit.guard;
    Addr target = statement->Ist.Exit.dst->Ico.U64;
    Going going = going_of(&builder->plan.insn, statement->Ist.Exit.jk, target);

    if (going != GOES_TO_CORE && builder->plan.insn.kind != INSN_ATOMIC) {
        /* VEX writes half of all conditional jumps as an exit to the next instruction. */
        Bool is_inverted = is_last && target == insn_end(&builder->plan.insn);

        branch_conditional(builder, ir_binop(out, Iop_Xor64, ir_unop(out, Iop_1Uto64, guard),
                                             ir_word(is_inverted)));
    }

    Exit exit = plan_exit(&builder->plan, going, target);

    leave(builder, &exit, guard, ir_word(target));
}

/* QEMU patches a goto_tb without the code being translated again, so its target is read each time.
 */
static IRExpr *goto_tb_target(IRSB *out, const Insn *insn)
{
    const Buffer *buffer = buffer_at(insn->address);
    GotoTb jump;

    tcg_read_goto_tb(insn, &jump);

    UInt unit_bits = VG_(log2)(HOST_INSN_ALIGNMENT);
    IRExpr *word = ir_unop(out, Iop_32Uto64, ir_load(out, Ity_I32, ir_word(jump.word)));
    IRExpr *distance =
        ir_binop(out, Iop_Sar64, ir_binop(out, Iop_Shl64, word, ir_byte(64 - jump.bits)),
                 ir_byte(64 - jump.bits - unit_bits));
    IRExpr *target = ir_offset(out, distance, (Long)jump.origin);

    if (!jump.far_mask ||
        buffer->bounds.end - buffer->bounds.start <= 1UL << (jump.bits + unit_bits - 1)) {
        return target;
    }
    IRExpr *is_far = ir_binop(out, Iop_CmpNE64,
                              ir_binop(out, Iop_And64, word, ir_word(jump.far_mask)), ir_word(0));

    return ir_choose(out, is_far, ir_word(insn_end(insn)), target);
}

/* For the jump that ends a far goto_tb, whose register is not loaded. */
static Addr far_goto_tb_target(Addr address)
{
    Insn insn = insn_decode(address, ~0UL);
    GotoTb jump;

    tcg_read_goto_tb(&insn, &jump);
    return jump.target;
}

static Addr goto_tb_ended_by(const Tb *tb, const Insn *insn)
{
    Addr address = tb ? tcg_goto_tb_ended_by(insn) : 0;
    Insn first = address ? insn_decode(address, tb->code.end) : *insn;

    return address && tb_is_goto_tb(tb, &first) ? address : 0;
}

void exits_at_end(Builder *builder, Bool has_branched)
{
    IRSB *out = builder->out;
    const Insn *insn = &builder->plan.insn;
    /* VEX may know a register's value, or which way a branch goes. The instruction is the same. */
    Addr target =
        out->next->tag == Iex_Const && !insn->is_indirect ? out->next->Iex.Const.con->Ico.U64 : 0;

    Addr far_goto_tb = goto_tb_ended_by(builder->plan.origin->tb, insn);

    if (far_goto_tb) {
        out->next = ir_call_for_word(out, IR_HELPER(far_goto_tb_target),
                                     mkIRExprVec_1(ir_word(far_goto_tb)));
    }
    if (insn->kind == INSN_BRANCH && !has_branched) {
        branch_conditional(builder, ir_word(target != insn_end(insn)));
    }
    if (!target && (out->jumpkind == Ijk_Boring || out->jumpkind == Ijk_Call)) {
        branch_indirect(builder, out->next);
    }

    Exit exit = plan_exit(&builder->plan, going_of(insn, out->jumpkind, target), target);

    if (exit.way == WAY_GOTO_TB) {
        out->next = goto_tb_target(out, insn);
    }
    leave(builder, &exit, NULL, out->next);
    if (out->jumpkind == Ijk_Yield && count_takes_turns) {
        ir_call(out, NULL, IR_HELPER(turn_ends), mkIRExprVec_1(ir_word(TURN_PAUSE)));
    }
}
