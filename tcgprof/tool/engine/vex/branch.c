/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/branch.h"

#include "base/options.h"
#include "count/predictor.h"

static IRExpr *element(IRSB *out, const void *table, IRExpr *index, UInt size_bits)
{
    return ir_offset(out, ir_binop(out, Iop_Shl64, index, ir_byte(size_bits)), (Long)(Addr)table);
}

void branch_conditional(Builder *builder, IRExpr *taken)
{
    IRSB *out = builder->out;

    plan_charge(&builder->plan, EVENT_BC);
    if (!options.branch_sim) {
        return;
    }

    IRExpr *history = ir_load(out, Ity_I64, ir_pointer(&predictor.history));
    IRExpr *counter = element(out, predictor_counters(builder->plan.insn.address), history, 0);
    IRExpr *index =
        ir_binop(out, Iop_Add64, ir_unop(out, Iop_8Uto64, ir_load(out, Ity_I8, counter)),
                 ir_binop(out, Iop_Shl64, taken, ir_byte(2)));
    IRExpr *longer = ir_binop(out, Iop_Shl64, ir_binop(out, Iop_Add64, history, taken), ir_byte(1));

    ir_store(out, counter,
             ir_load(out, Ity_I8, element(out, predictor_rules.next_counter, index, 0)));
    ir_store(out, ir_pointer(&predictor.history), ir_binop(out, Iop_And64, longer, ir_word(0xff)));
    builder_count(builder, EVENT_BCM,
                  ir_load(out, Ity_I64, element(out, predictor_rules.is_miss, index, 3)));
}

/* Returns where the branch's last target is, on the path that led to it. */
static IRExpr *follow_path(IRSB *out, Addr address, IRExpr *target)
{
    IRExpr *path = ir_load(out, Ity_I64, ir_pointer(&predictor.path));
    IRExpr *index = ir_binop(out, Iop_And64, ir_offset(out, path, (Long)(address % PATH_SLOTS)),
                             ir_word(PATH_SLOTS - 1));

    ir_store(out, ir_pointer(&predictor.path),
             ir_binop(out, Iop_Add64, ir_binop(out, Iop_Shl64, path, ir_byte(PATH_SHIFT)),
                      ir_binop(out, Iop_Shr64, target, ir_byte(8))));
    return element(out, predictor.last_targets, index, 3);
}

void branch_indirect(Builder *builder, IRExpr *target)
{
    IRSB *out = builder->out;

    plan_charge(&builder->plan, EVENT_BI);
    if (!options.branch_sim) {
        return;
    }

    Addr address = builder->plan.insn.address;
    IRExpr *last = options.branch_sim == BRANCH_SIM_HISTORY
                       ? follow_path(out, address, target)
                       : ir_pointer(predictor_last_target(address));
    IRExpr *missed = ir_binop(out, Iop_CmpNE64, target, ir_load(out, Ity_I64, last));

    builder_count(builder, EVENT_BIM, ir_unop(out, Iop_1Uto64, missed));
    ir_store(out, last, target);
}
