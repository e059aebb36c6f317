/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/pass.h"

#include "base/notes.h"
#include "base/options.h"
#include "count/transfer.h"
#include "engine/vex/branch.h"
#include "engine/vex/cache.h"
#include "engine/vex/calls.h"
#include "engine/vex/patches/flags.h"
#include "engine/vex/tb.h"
#include "host/insn.h"
#include "qemu/tb-index.h"

static Bool belongs(const Origin *origin, Addr address)
{
    if (origin->tb) {
        return tb_row_at(origin->tb, address)->place->key.function == origin->span.function;
    }
    return range_holds(origin->span.bounds, address);
}

void pass_trim(IRSB *block, const Origin *origin)
{
    Bool in_preamble = True;

    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_IMark && !belongs(origin, statement->Ist.IMark.addr)) {
            block->next = ir_word(statement->Ist.IMark.addr);
            block->jumpkind = Ijk_Boring;
            block->stmts_used = i;
        } else if (statement->tag == Ist_IMark) {
            in_preamble = False;
        } else if (in_preamble && origin->tb && statement->tag != Ist_WrTmp) {
            block->stmts[i] = IRStmt_NoOp();
        }
    }
}

static Bool ends_run(const IRStmt *statement)
{
    return statement->tag == Ist_Exit && !ir_is_trap(statement);
}

/* The index of the next statement after `index` that ends a run or begins an instruction. */
static Int next_boundary(const IRSB *in, Int index)
{
    do {
        index++;
    } while (index < in->stmts_used && in->stmts[index]->tag != Ist_IMark &&
             !ends_run(in->stmts[index]));
    return index;
}

static Bool exit_follows(const IRSB *in, Int index)
{
    index = next_boundary(in, index);
    return index < in->stmts_used && in->stmts[index]->tag == Ist_Exit;
}

static Bool is_tcg(const Builder *builder)
{
    return builder->code->function->kind == FUNCTION_TCG;
}

static Place *place_at(const Builder *builder)
{
    const Origin *origin = builder->origin;

    if (origin->tb) {
        return tb_place(origin->tb, origin->address, builder->address, builder->length);
    }
    return function_is_jit(origin->span.function) ? place_of_function(origin->span.function)
                                                  : objects_place(&origin->span, builder->address);
}

static void note_undecodable(Addr address)
{
    const UChar *bytes = (const UChar *)address;

    note_incomplete(
        "Valgrind cannot decode the instruction in %s that starts with %02x %02x, and "
        "raised SIGILL. Build the program for an older CPU (no AVX-512), or use a later "
        "Valgrind.",
        origin_target(address).function->name, (UInt)bytes[0],
        VG_IS_PAGE_ALIGNED(address + 1) ? 0U : bytes[1]);
}

/*
 * VEX may know which way a conditional jump goes, and drop its exit. It is still a branch. `next`
 * is where the superblock goes, if it ends here.
 */
static void count_decided_branch(Builder *builder, const IRExpr *next)
{
    Bool taken = next && next->Iex.Const.con->Ico.U64 != builder->address + builder->length;

    branch_conditional(
        builder, IRStmt_Exit(IRExpr_Const(IRConst_U1(taken)), Ijk_Boring, IRConst_U64(0), HOST_IP),
        False);
}

static void begin_instruction(Builder *builder, const IRSB *in, Int index)
{
    Int boundary = next_boundary(in, index);
    Bool is_last = boundary == in->stmts_used;

    builder->address = in->stmts[index]->Ist.IMark.addr;
    builder->length = in->stmts[index]->Ist.IMark.len;
    builder->place = place_at(builder);
    if (is_last && in->jumpkind == Ijk_NoDecode) {
        if (!host_is_deliberate_trap(builder->address)) {
            ir_call(builder->out, NULL, IR_HELPER(note_undecodable),
                    mkIRExprVec_1(ir_word(builder->address)));
        }
    } else {
        if (is_tcg(builder)) {
            tb_at_instruction(builder);
        }
        builder_charge(builder, builder->place, EVENT_IR, 1);
        if (options.cache_sim) {
            cache_fetch(builder);
        }
    }
    if (is_last || in->stmts[boundary]->tag == Ist_Exit) {
        builder_count_run(builder);
    }
    if (builder->length && host_is_conditional_jump(builder->address) && !exit_follows(in, index)) {
        count_decided_branch(builder, is_last ? in->next : NULL);
    }
}

static void before_exit(Builder *builder, const IRSB *in, Int index)
{
    const IRStmt *exit = in->stmts[index];

    if (ir_is_branch(exit)) {
        branch_conditional(builder, exit, !exit_follows(in, index));
    }
    builder_end_run(builder);
    if (ir_is_branch(exit) && is_tcg(builder)) {
        tb_at_exit(builder, exit);
    } else if (ir_is_branch(exit)) {
        calls_at_exit(builder, exit);
    }
}

static void after_statement(Builder *builder, const IRStmt *statement)
{
    if (statement->tag == Ist_Put && statement->Ist.Put.offset == HOST_SP) {
        IRExpr *value = statement->Ist.Put.data;

        builder->sp = typeOfIRExpr(builder->out->tyenv, value) == Ity_I64 ? value : NULL;
    }
    if (statement->tag == Ist_Store && phase_is_translator(builder->code->function) &&
        typeOfIRExpr(builder->out->tyenv, statement->Ist.Store.data) == Ity_I64) {
        ir_call(builder->out, NULL, IR_HELPER(tb_index_stored),
                mkIRExprVec_2(statement->Ist.Store.addr, statement->Ist.Store.data));
    }
    if (options.cache_sim) {
        cache_note(builder, statement);
    }
}

static void end_block(Builder *builder)
{
    IRSB *out = builder->out;

    if (out->next->tag != Iex_Const && (out->jumpkind == Ijk_Boring || out->jumpkind == Ijk_Call)) {
        branch_indirect(builder, out->next);
    }
    builder_end_run(builder);
    if (is_tcg(builder)) {
        tb_at_end(builder);
    } else {
        calls_at_end(builder);
    }
}

static void copy_instructions(Builder *builder, const IRSB *in, Int first)
{
    /* Only an instruction that can fault is preceded by a write to the instruction pointer. */
    Bool wrote_ip = True;

    for (Int i = first; i < in->stmts_used; i++) {
        IRStmt *statement = in->stmts[i];

        if (options.cache_sim && (statement->tag == Ist_IMark || ends_run(statement))) {
            cache_flush(builder);
        }
        if (ends_run(statement)) {
            before_exit(builder, in, i);
        }
        if (statement->tag != Ist_NoOp && !flags_inline(builder->out, statement)) {
            addStmtToIRSB(builder->out, statement);
        }
        if (statement->tag == Ist_IMark) {
            builder->can_fault = wrote_ip;
            wrote_ip = False;
            begin_instruction(builder, in, i);
        } else {
            wrote_ip |= statement->tag == Ist_Put && statement->Ist.Put.offset == HOST_IP;
            after_statement(builder, statement);
        }
    }
    if (options.cache_sim) {
        cache_flush(builder);
    }
}

IRSB *pass_instrument(IRSB *in, const Origin *origin, Addr key, Bool can_fault)
{
    static UInt serial;
    IRSB *out = ir_empty_like(in);
    Builder builder;
    Int first = 0;

    builder_start(&builder, out, origin);
    for (; in->stmts[first]->tag != Ist_IMark; first++) {
        addStmtToIRSB(out, in->stmts[first]);
    }
    if (key != origin->address) {
        builder_call(&builder, NULL, IR_HELPER(transfer_redirected),
                     mkIRExprVec_1(ir_word(origin->address)));
    }
    if (is_tcg(&builder)) {
        tb_at_start(&builder);
    }
    serial++;
    if (can_fault) {
        ir_put(out, THREAD_REG(block), ir_word(serial));
    }
    if (options.cache_sim) {
        cache_start_block();
    }
    copy_instructions(&builder, in, first);
    end_block(&builder);
    builder_finish(&builder, key, serial);
    return out;
}
