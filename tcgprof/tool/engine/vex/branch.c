#include "count/branch.h"

#include "base/options.h"

enum {
    HISTORY_BITS = 7,
    ADDRESS_BITS = 7,
    TARGET_SLOTS = 512,
};

/* Two-bit saturating counters, each stored doubled, so that adding the outcome gives an index. */
static UChar counters[1 << (HISTORY_BITS + ADDRESS_BITS)];
static const UChar next_counter[8] = {0, 2, 0, 4, 2, 6, 4, 6};
static const ULong is_miss[8] = {0, 1, 0, 1, 1, 0, 1, 0};

static Addr last_targets[TARGET_SLOTS];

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
    const UChar *row = counters + (builder->address % (1 << ADDRESS_BITS) << HISTORY_BITS);
    IRExpr *history = ir_get(out, LIVE(history));
    IRExpr *index =
        ir_binop(out, Iop_Add64, ir_unop(out, Iop_8Uto64, load_byte(out, history, row)), taken);
    IRExpr *longer = ir_binop(out, Iop_Add64, taken, ir_binop(out, Iop_Shl64, history, ir_byte(1)));

    ir_store(out, history, (Long)(Addr)row, load_byte(out, index, next_counter));
    ir_put(out, LIVE(history), ir_binop(out, Iop_And64, longer, ir_word((1 << HISTORY_BITS) - 1)));
    builder_add_to_slot(
        builder, builder_counter(builder, EVENT_BCM),
        ir_load_word(out, ir_binop(out, Iop_Shl64, index, ir_byte(3)), (Long)(Addr)is_miss));
}

void branch_indirect(Builder *builder, IRExpr *target)
{
    IRSB *out = builder->out;

    builder_charge(builder, builder->place, EVENT_BI, 1);
    if (!options.branch_sim) {
        return;
    }

    IRExpr *last = ir_pointer(&last_targets[builder->address % TARGET_SLOTS]);
    IRExpr *missed = ir_binop(out, Iop_CmpNE64, target, ir_load(out, Ity_I64, last));

    builder_add_to_slot(builder, builder_counter(builder, EVENT_BIM),
                        ir_unop(out, Iop_1Uto64, missed));
    ir_store(out, last, 0, target);
}
