/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/ir.h"

#include "libvex.h"

#include "host/host.h"

#define SPARE_STATEMENTS 48

IRSB *ir_empty_like(const IRSB *block)
{
    IRSB *out = LibVEX_Alloc(sizeof *out);

    *out = *block;
    out->stmts_used = 0;
    out->stmts_size = 2 * block->stmts_used + SPARE_STATEMENTS;
    out->stmts = LibVEX_Alloc(out->stmts_size * sizeof(IRStmt *));
    return out;
}

IRExpr *ir_word(UWord value)
{
    return IRExpr_Const(IRConst_U64(value));
}

IRExpr *ir_pointer(const void *pointer)
{
    return ir_word((UWord)pointer);
}

IRExpr *ir_byte(UChar value)
{
    return IRExpr_Const(IRConst_U8(value));
}

IRExpr *ir_assign(IRSB *out, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, value));

    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

IRExpr *ir_unop(IRSB *out, IROp op, IRExpr *a)
{
    return ir_assign(out, IRExpr_Unop(op, a));
}

IRExpr *ir_binop(IRSB *out, IROp op, IRExpr *a, IRExpr *b)
{
    return ir_assign(out, IRExpr_Binop(op, a, b));
}

IRExpr *ir_is_zero(IRSB *out, IRExpr *value)
{
    return ir_binop(out, Iop_CmpEQ64, value, ir_word(0));
}

IRExpr *ir_choose(IRSB *out, IRExpr *condition, IRExpr *if_true, IRExpr *if_false)
{
    return ir_assign(out, IRExpr_ITE(condition, if_true, if_false));
}

IRExpr *ir_offset(IRSB *out, IRExpr *base, Long offset)
{
    return offset ? ir_binop(out, Iop_Add64, base, ir_word(offset)) : base;
}

IRExpr *ir_load(IRSB *out, IRType type, IRExpr *address)
{
    return ir_assign(out, IRExpr_Load(Iend_LE, type, address));
}

void ir_store(IRSB *out, IRExpr *address, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, address, value));
}

/* VEX folds an offset into an access only if nothing else uses their sum. */
IRExpr *ir_add_to(IRSB *out, IRExpr *base, Long offset, IRExpr *amount)
{
    IRExpr *sum =
        ir_binop(out, Iop_Add64, ir_load(out, Ity_I64, ir_offset(out, base, offset)), amount);

    ir_store(out, ir_offset(out, base, offset), sum);
    return sum;
}

void ir_put(IRSB *out, Int offset, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Put(offset, value));
}

void ir_call(IRSB *out, IRExpr *guard, const HChar *name, void *function, IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, function, arguments);

    if (guard) {
        call->guard = guard;
    }
    addStmtToIRSB(out, IRStmt_Dirty(call));
}

IRExpr *ir_call_for_word(IRSB *out, const HChar *name, void *function, IRExpr **arguments)
{
    IRTemp result = newIRTemp(out->tyenv, Ity_I64);

    addStmtToIRSB(out, IRStmt_Dirty(unsafeIRDirty_1_N(result, 0, name, function, arguments)));
    return IRExpr_RdTmp(result);
}

void ir_exit(IRSB *out, IRExpr *guard, IRJumpKind kind, Addr target)
{
    addStmtToIRSB(out, IRStmt_Exit(guard, kind, IRConst_U64(target), HOST_IP));
}

IRExpr *ir_accessed_address(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        return statement->Ist.WrTmp.data->tag == Iex_Load ? statement->Ist.WrTmp.data->Iex.Load.addr
                                                          : NULL;
    case Ist_Store:
        return statement->Ist.Store.addr;
    case Ist_LoadG:
        return statement->Ist.LoadG.details->addr;
    case Ist_StoreG:
        return statement->Ist.StoreG.details->addr;
    case Ist_CAS:
        return statement->Ist.CAS.details->addr;
    case Ist_LLSC:
        return statement->Ist.LLSC.addr;
    case Ist_Dirty:
        return statement->Ist.Dirty.details->mAddr;
    default:
        return NULL;
    }
}
