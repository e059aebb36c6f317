/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/tb.h"

#include "base/options.h"
#include "count/transfer.h"
#include "count/watch.h"
#include "engine/vex/calls.h"
#include "host/insn.h"
#include "qemu/buffer.h"
#include "valgrind/core.h"

/* Translating a superblock again costs about as much as this many indirect jumps. */
#define STALE_JUMPS_BEFORE_RETRANSLATING 2000

void tb_at_start(Builder *builder)
{
    const Origin *origin = builder->origin;

    if (!origin->tb || origin->tb->mixed || origin->address == origin->tb->code.start) {
        IRExpr *running = ir_load_word(builder->out, builder_slots(builder), SLOT_FUNCTION);
        IRExpr *function = ir_pointer(origin->span.function);

        builder_call(builder, ir_binop(builder->out, Iop_CmpNE64, function, running),
                     IR_HELPER(transfer_to_sibling), mkIRExprVec_1(function));
    }
}

static void enter_guest_function(const Function *function)
{
    if (context_of(thread_running->regs->slots)->mode.enabled) {
        watch_hooks.entered(function);
    }
}

static void begin_row(Builder *builder, const InsnStart *row)
{
    if (row->enters && (options_watch(WATCH_ZERO_BEFORE, row->enters->name) ||
                        options_watch(WATCH_DUMP_BEFORE, row->enters->name))) {
        builder_count_run(builder);
        builder_end_run(builder);
        builder_call(builder, NULL, IR_HELPER(enter_guest_function),
                     mkIRExprVec_1(ir_pointer(row->enters)));
    }
    if (row->place->key.function == builder->code->function) {
        builder_charge(builder, row->place, EVENT_GI, 1);
    } else {
        builder_call(builder, NULL, IR_HELPER(transfer_past_sibling),
                     mkIRExprVec_1(ir_pointer(row->place)));
    }
}

/* The helper that an instruction calls, or jumps to from a slow path. */
static Function *callee_of(Addr address, UInt length)
{
    Addr target = host_call_target(address, length);

    target = target ? target : host_jump_target(address, length);
    return target && !range_holds(buffer.bounds, target) ? origin_target(target).function : NULL;
}

static void tally(Builder *builder, Tb *tb)
{
    TbCounts *counts = &tb->record->counts;
    Addr address = builder->address;

    builder_charge(builder, &counts->cost, EVENT_TALLY, 1);
    if (address == tb->code.start + tb->rows[0].start) {
        builder_charge(builder, &counts->executions, EVENT_TALLY, 1);
    }
    /* A goto_tb that is not chained goes on to its stub. */
    if (tb_note_goto_tb(tb, address, builder->length)) {
        builder_charge(builder, &counts->chained, EVENT_TALLY, 1);
    }
    if (tb_is_goto_tb_stub(tb, address)) {
        builder_charge(builder, &counts->chained, EVENT_TALLY, -1);
    }
    if (host_is_register_jump(address, builder->length)) {
        builder_charge(builder, &counts->looked_up, EVENT_TALLY, 1);
    }
    if (tb->host_code) {
        HostInsn *insn = tb_record_host_insn(tb->host_code, address - tb->code.start);

        insn->part = builder->place->key.part;
        insn->callee = callee_of(address, builder->length);
        builder_charge(builder, &insn->count, EVENT_TALLY, 1);
    }
}

void tb_at_instruction(Builder *builder)
{
    Tb *tb = builder->origin->tb;
    UInt count;

    if (!tb) {
        return;
    }

    const InsnStart *rows = tb_rows_starting(tb, builder->address, &count);

    for (UInt i = 0; i < count; i++) {
        begin_row(builder, &rows[i]);
    }
    if (tb->record) {
        tally(builder, tb);
    }
}

void tb_at_exit(Builder *builder, const IRStmt *exit)
{
    if (builder->origin->tb) {
        tb_note_branch(builder->origin->tb, builder->address, exit->Ist.Exit.dst->Ico.U64);
    }
}

/* Nothing of the superblock runs after this but an indirect jump, so it can discard itself. */
static void jumped_stale(Addr address)
{
    Superblock *block = superblock_find(address);

    if (block && ++block->stale_jumps >= STALE_JUMPS_BEFORE_RETRANSLATING) {
        core_discard_code(address, 1);
    }
}

/* The jump is the only part of a TB that QEMU changes, so it is the only part to check. */
static void follow_goto_tb(Builder *builder)
{
    IRSB *out = builder->out;
    const UInt *field = (const UInt *)(builder->address + 1);
    IRExpr *now = ir_load(out, Ity_I32, ir_pointer(field));

    ir_exit(out, ir_binop(out, Iop_CmpEQ32, now, IRExpr_Const(IRConst_U32(*field))), Ijk_Boring,
            out->next->Iex.Const.con->Ico.U64);
    ir_call(out, NULL, IR_HELPER(jumped_stale), mkIRExprVec_1(ir_word(builder->origin->address)));
    out->next = ir_offset(out, ir_unop(out, Iop_32Sto64, now), (Long)(field + 1));
}

void tb_at_end(Builder *builder)
{
    Tb *tb = builder->origin->tb;
    const IRExpr *next = builder->out->next;
    Addr target = next->tag == Iex_Const ? next->Iex.Const.con->Ico.U64 : 0;

    if (builder->out->jumpkind != Ijk_Boring) {
        calls_at_end(builder);
    } else if (tb && tb_note_goto_tb(tb, builder->address, builder->length)) {
        follow_goto_tb(builder);
    } else if (target ? !range_holds(buffer.bounds, target)
                      : !host_is_register_jump(builder->address, builder->length)) {
        calls_at_pushed_call(builder);
    } else if (tb) {
        tb_note_branch(tb, builder->address, target);
    }
}
