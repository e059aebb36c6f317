/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/patches/writes.h"

#include "engine/vex/patches/flags.h"

typedef enum {
    HARMLESS,
    SAFE_ACCESS, /* may still grow the stack, for which Valgrind needs the stack pointer */
    MAY_FAULT
} Risk;

/* One bit for each byte of the registers: set if it is written again before anything sees it. */
typedef struct {
    UChar bytes[(HOST_REGISTERS_BYTES + 7) / 8];
} Overwritten;

static Bool op_can_fault(IROp op)
{
    return op == Iop_DivModU64to32 || op == Iop_DivModS64to32 || op == Iop_DivModU128to64 ||
           op == Iop_DivModS128to64;
}

static Bool is_safe_address(const IRExpr *atom, const Bool *safe, FaultModel trust)
{
    /* In generated code, VEX can fold a guest address to a constant. */
    return atom->tag == Iex_RdTmp ? safe[atom->Iex.RdTmp.tmp] : trust == TRUST_QEMU;
}

static Bool is_safe_value(const IRExpr *value, const Bool *safe, FaultModel trust)
{
    if (value->tag == Iex_Get) {
        return (value->Iex.Get.offset == HOST_SP && trust != TRUST_NOTHING) ||
               (value->Iex.Get.offset == HOST_REGISTER(RBP) && trust == TRUST_TCG);
    }
    if (value->tag == Iex_Binop &&
        (value->Iex.Binop.op == Iop_Add64 || value->Iex.Binop.op == Iop_Sub64)) {
        const IRExpr *base = value->Iex.Binop.arg1;

        return base->tag == Iex_RdTmp && safe[base->Iex.RdTmp.tmp] &&
               value->Iex.Binop.arg2->tag == Iex_Const;
    }
    return value->tag == Iex_RdTmp && safe[value->Iex.RdTmp.tmp];
}

static Risk risk_of(const IRStmt *statement, Bool *safe, FaultModel trust)
{
    const IRExpr *address = ir_accessed_address(statement);

    if (address) {
        return trust == TRUST_ALL || is_safe_address(address, safe, trust) ? SAFE_ACCESS
                                                                           : MAY_FAULT;
    }
    if (statement->tag == Ist_Exit && ir_is_trap(statement)) {
        return MAY_FAULT;
    }
    if (statement->tag == Ist_WrTmp) {
        const IRExpr *value = statement->Ist.WrTmp.data;

        safe[statement->Ist.WrTmp.tmp] = is_safe_value(value, safe, trust);
        if (value->tag == Iex_Binop && op_can_fault(value->Iex.Binop.op)) {
            return MAY_FAULT;
        }
    }
    return HARMLESS;
}

/*
 * VEX drops a load whose value is unused, and delays one that is used once until that use. So an
 * instruction that may fault keeps its last write of a computed value, which holds the load in
 * place. This marks those writes.
 */
static void pin_results(const IRSB *block, const UChar *risks, Bool *pinned)
{
    Int last_write = -1;
    Bool risky = False;

    for (Int i = 0; i <= block->stmts_used; i++) {
        const IRStmt *statement = i < block->stmts_used ? block->stmts[i] : NULL;

        if (!statement || statement->tag == Ist_IMark) {
            if (last_write >= 0) {
                pinned[last_write] = True;
            }
            last_write = -1;
            risky = False;
        } else if (statement->tag == Ist_WrTmp && risks[i] == MAY_FAULT) {
            risky = True;
        } else if (risky && statement->tag == Ist_Put &&
                   statement->Ist.Put.data->tag != Iex_Const) {
            last_write = i;
        }
    }
}

/* Sets or clears the bits of a register, and returns whether all were set before. */
static Bool mark(Overwritten *overwritten, Int offset, Int size, Bool value)
{
    Bool all = True;

    for (Int end = offset + size; offset < end;) {
        Int count = MIN(end - offset, 8 - offset % 8);
        UChar bits = ((1U << count) - 1) << (offset % 8);
        UChar *byte = &overwritten->bytes[offset / 8];

        all &= (*byte & bits) == bits;
        *byte = value ? *byte | bits : *byte & ~bits;
        offset += count;
    }
    return all;
}

static Bool sees_every_register(const IRStmt *statement)
{
    return statement->tag == Ist_Exit || statement->tag == Ist_Dirty ||
           (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_GetI);
}

static Addr instruction_of(const IRSB *block, Int index)
{
    while (index > 0 && block->stmts[index]->tag != Ist_IMark) {
        index--;
    }
    return block->stmts[index]->tag == Ist_IMark ? block->stmts[index]->Ist.IMark.addr : 0;
}

static Bool flags_dead_at_end(const IRSB *block, FaultModel trust, Range bounds)
{
    if (block->jumpkind == Ijk_Call || block->jumpkind == Ijk_Ret) {
        return trust != TRUST_NOTHING;
    }
    return block->jumpkind == Ijk_Boring && block->next->tag == Iex_Const &&
           flags_dead_at(block->next->Iex.Const.con->Ico.U64, bounds);
}

/* The program may go on elsewhere from this statement, and see what has been written so far. */
static void expose(Overwritten *overwritten, const IRSB *block, Int index, Range bounds)
{
    const IRStmt *statement = block->stmts[index];
    Bool is_exit = statement->tag == Ist_Exit;
    Overwritten later = *overwritten;

    *overwritten = (Overwritten){{0}};
    /* An exit sets the instruction pointer itself. */
    if (is_exit && mark(&later, HOST_IP, sizeof(Addr), False)) {
        mark(overwritten, HOST_IP, sizeof(Addr), True);
    }
    if ((is_exit || !sees_every_register(statement)) &&
        mark(&later, HOST_FLAGS, HOST_FLAGS_BYTES, False) &&
        flags_dead_at(is_exit ? statement->Ist.Exit.dst->Ico.U64 : instruction_of(block, index),
                      bounds)) {
        mark(overwritten, HOST_FLAGS, HOST_FLAGS_BYTES, True);
    }
}

Bool registers_drop_needless_writes(IRSB *block, FaultModel trust, Range bounds)
{
    SizeT statements = block->stmts_used;
    UChar *risks = VG_(calloc)("tcgprof.registers", 2 * statements + block->tyenv->types_used, 1);
    Bool *pinned = risks + statements;
    Bool *safe = pinned + statements;
    Overwritten overwritten = {{0}};
    Bool can_fault = False;

    for (Int i = 0; i < block->stmts_used; i++) {
        risks[i] = risk_of(block->stmts[i], safe, trust);
        can_fault |= risks[i] == MAY_FAULT;
    }
    pin_results(block, risks, pinned);
    bounds = trust == TRUST_NOTHING ? (Range){0, 0} : bounds;
    mark(&overwritten, HOST_IP, sizeof(Addr), True);
    mark(&overwritten, HOST_FLAGS, HOST_FLAGS_BYTES, flags_dead_at_end(block, trust, bounds));
    for (Int i = block->stmts_used - 1; i >= 0; i--) {
        const IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_Put) {
            Int size = sizeofIRType(typeOfIRExpr(block->tyenv, statement->Ist.Put.data));

            if (mark(&overwritten, statement->Ist.Put.offset, size, True) && !pinned[i]) {
                block->stmts[i] = IRStmt_NoOp();
            }
        } else if (risks[i] == MAY_FAULT || sees_every_register(statement)) {
            expose(&overwritten, block, i, bounds);
        } else if (risks[i] == SAFE_ACCESS) {
            mark(&overwritten, HOST_SP, sizeof(Addr), False);
        } else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get) {
            const IRExpr *get = statement->Ist.WrTmp.data;

            mark(&overwritten, get->Iex.Get.offset, sizeofIRType(get->Iex.Get.ty), False);
        }
    }
    VG_(free)(risks);
    return can_fault;
}
