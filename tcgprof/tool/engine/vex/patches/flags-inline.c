/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/patches/flags.h"

/* VEX numbers its operations in fours, for 8, 16, 32 and 64 bits, from 1. */
typedef enum {
    OPERATION_ADD,
    OPERATION_SUB,
    OPERATION_LOGIC = 4,
    OPERATION_INC,
    OPERATION_DEC,
    OPERATION_SHL,
    OPERATION_SHR,
} Operation;

/* The processor's conditions, in pairs; the odd one of each is the opposite. */
typedef enum {
    IF_OVERFLOW,
    IF_BELOW,
    IF_ZERO,
    IF_BELOW_OR_EQUAL,
    IF_SIGN,
    IF_PARITY,
    IF_LESS,
    IF_LESS_OR_EQUAL,
} Condition;

/* The values are moved to the top of their words, so that every width is like 64 bits. */
typedef struct {
    IRSB *out;
    Operation operation;
    IRExpr *left;
    IRExpr *right;
    IRExpr *result;
} Flags;

static IRExpr *compare(const Flags *flags, IROp op, IRExpr *a, IRExpr *b)
{
    return ir_unop(flags->out, Iop_1Uto64, ir_binop(flags->out, op, a, b));
}

static IRExpr *top_bit(const Flags *flags, IRExpr *value)
{
    return ir_binop(flags->out, Iop_Shr64, value, ir_byte(63));
}

static IRExpr *overflow(const Flags *flags)
{
    IRSB *out = flags->out;
    IRExpr *changed = ir_binop(out, Iop_Xor64, flags->left, flags->result);
    IRExpr *other = ir_binop(out, Iop_Xor64, flags->right,
                             flags->operation == OPERATION_ADD ? flags->result : flags->left);

    return top_bit(flags, ir_binop(out, Iop_And64, changed, other));
}

/* 1 or 0. */
static IRExpr *evaluate(const Flags *flags, Condition condition)
{
    Bool is_logic = flags->operation == OPERATION_LOGIC;
    Bool is_sub = flags->operation == OPERATION_SUB;
    IRExpr *left = flags->left;
    IRExpr *right = is_logic ? ir_word(0) : flags->right;

    switch (condition) {
    case IF_OVERFLOW:
        return is_logic ? ir_word(0) : overflow(flags);
    case IF_BELOW:
        return is_logic ? ir_word(0)
               : is_sub ? compare(flags, Iop_CmpLT64U, left, right)
                        : compare(flags, Iop_CmpLT64U, flags->result, left);
    case IF_ZERO:
        return compare(flags, Iop_CmpEQ64, flags->result, ir_word(0));
    case IF_SIGN:
        return top_bit(flags, flags->result);
    default:
        break;
    }
    if (is_logic || is_sub) {
        return compare(flags,
                       condition == IF_BELOW_OR_EQUAL ? Iop_CmpLE64U
                       : condition == IF_LESS         ? Iop_CmpLT64S
                                                      : Iop_CmpLE64S,
                       left, right);
    }
    if (condition == IF_LESS) {
        return ir_binop(flags->out, Iop_Xor64, top_bit(flags, flags->result), overflow(flags));
    }
    return ir_binop(
        flags->out, Iop_Or64, compare(flags, Iop_CmpEQ64, flags->result, ir_word(0)),
        condition == IF_BELOW_OR_EQUAL
            ? compare(flags, Iop_CmpLT64U, flags->result, left)
            : ir_binop(flags->out, Iop_Xor64, top_bit(flags, flags->result), overflow(flags)));
}

static Bool is_known(Operation operation, Condition condition)
{
    if (operation == OPERATION_ADD || operation == OPERATION_SUB || operation == OPERATION_LOGIC) {
        return condition != IF_PARITY;
    }
    /* For these, the first operand is the result. */
    return operation >= OPERATION_INC && operation <= OPERATION_SHR &&
           (condition == IF_ZERO || condition == IF_SIGN);
}

static IRExpr *raised(IRSB *out, IRExpr *value, UInt shift)
{
    return shift ? ir_binop(out, Iop_Shl64, value, ir_byte(shift)) : value;
}

Bool flags_inline(IRSB *out, const IRStmt *statement)
{
    const IRExpr *call = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;

    if (!call || call->tag != Iex_CCall) {
        return False;
    }

    IRExpr **arguments = call->Iex.CCall.args;
    ULong code = 2 * IF_BELOW;

    if (VG_STREQ(call->Iex.CCall.cee->name, "amd64g_calculate_condition") &&
        arguments[0]->tag == Iex_Const) {
        code = (*arguments++)->Iex.Const.con->Ico.U64;
    } else if (!VG_STREQ(call->Iex.CCall.cee->name, "amd64g_calculate_rflags_c")) {
        return False;
    }

    ULong number = arguments[0]->tag == Iex_Const ? arguments[0]->Iex.Const.con->Ico.U64 : 0;
    Flags flags = {.out = out, .operation = (number - 1) / 4};
    UInt shift = 64 - (8 << (number - 1) % 4);

    if (number == 0 || code / 2 > IF_LESS_OR_EQUAL || !is_known(flags.operation, code / 2)) {
        return False;
    }
    flags.result = flags.left = raised(out, arguments[1], shift);
    if (flags.operation <= OPERATION_SUB) {
        flags.right = raised(out, arguments[2], shift);
        flags.result = ir_binop(out, flags.operation == OPERATION_ADD ? Iop_Add64 : Iop_Sub64,
                                flags.left, flags.right);
    }

    IRExpr *value = evaluate(&flags, code / 2);

    addStmtToIRSB(out, IRStmt_WrTmp(statement->Ist.WrTmp.tmp,
                                    code & 1 ? IRExpr_Binop(Iop_Xor64, value, ir_word(1)) : value));
    return True;
}
