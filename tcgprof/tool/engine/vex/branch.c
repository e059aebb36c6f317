/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/branch.h"

#include "base/options.h"
#include "count/predictor.h"

static IRExpr *load_byte(IRSB *out, IRExpr *index, const UChar *table)
{
    return ir_load(out, Ity_I8, ir_offset(out, index, (Long)(Addr)table));
}

void branch_conditional(Builder *builder, const IRStmt *exit, Bool is_last)
{
    IRSB *out = builder->out;

    builder_charge(builder, builder->place, EVENT_BC, 1);
    if (!options.branch_sim) {
        return;
    }

    /* VEX writes half of all conditional jumps as an exit to the next instruction. */
    Bool inverted = is_last && exit->Ist.Exit.dst->Ico.U64 == builder->address + builder->length;
    IRExpr *taken = ir_unop(out, Iop_1Uto64, exit->Ist.Exit.guard);

    if (inverted) {
        taken = ir_binop(out, Iop_Xor64, taken, ir_word(1));
    }

    /* Only the counters' identity matters, so those of one address are kept together. */
    const UChar *row =
        predictor.counters + (builder->address % (1 << ADDRESS_BITS) << HISTORY_BITS);
    IRExpr *history = ir_get(out, THREAD_REG(history));
    IRExpr *index =
        ir_binop(out, Iop_Add64, ir_unop(out, Iop_8Uto64, load_byte(out, history, row)), taken);
    IRExpr *longer = ir_binop(out, Iop_Add64, taken, ir_binop(out, Iop_Shl64, history, ir_byte(1)));

    ir_store(out, history, (Long)(Addr)row, load_byte(out, index, predictor.next_counter));
    ir_put(out, THREAD_REG(history),
           ir_binop(out, Iop_And64, longer, ir_word((1 << HISTORY_BITS) - 1)));
    builder_add_to_slot(builder, builder_counter(builder, EVENT_BCM),
                        ir_load_word(out, ir_binop(out, Iop_Shl64, index, ir_byte(3)),
                                     (Long)(Addr)predictor.is_miss));
}

void branch_indirect(Builder *builder, IRExpr *target)
{
    IRSB *out = builder->out;

    builder_charge(builder, builder->place, EVENT_BI, 1);
    if (!options.branch_sim) {
        return;
    }

    IRExpr *last = ir_pointer(&predictor.last_targets[builder->address % TARGET_SLOTS]);
    IRExpr *missed = ir_binop(out, Iop_CmpNE64, target, ir_load(out, Ity_I64, last));

    builder_add_to_slot(builder, builder_counter(builder, EVENT_BIM),
                        ir_unop(out, Iop_1Uto64, missed));
    ir_store(out, last, 0, target);
}
