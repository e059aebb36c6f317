/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/patches/flatten.h"

#include "libvex.h"

#include "host/registers.h"

#define CELL_BYTES 8

/* What a register is known to hold. It is entered in each cell that it covers. */
typedef struct {
    IRExpr *value; /* NULL once any of it has been overwritten */
    Int offset;
    IRType type;
} Known;

typedef struct {
    IRSB *out;
    Specialiser *specialise;
    IRExpr **copies; /* by the decoder's temporary: what stands for it, or NULL */
    UInt copy_count;
    Known *cells[HOST_REGISTERS_BYTES / CELL_BYTES];
} Flattener;

static IRExpr *atom(Flattener *flattener, IRExpr *tree);

/* A write displaces what is known. A read only fills a gap. */
static void remember(Flattener *flattener, Int offset, IRType type, IRExpr *value, Bool is_write)
{
    Known **first = &flattener->cells[offset / CELL_BYTES];
    Known **last = &flattener->cells[(offset + sizeofIRType(type) - 1) / CELL_BYTES];

    tl_assert(last < flattener->cells + COUNT_OF(flattener->cells));
    for (Known **cell = first; cell <= last; cell++) {
        if (*cell && (*cell)->value) {
            if (!is_write) {
                return;
            }
            (*cell)->value = NULL;
        }
    }

    Known *known = LibVEX_Alloc(sizeof *known);

    *known = (Known){value, offset, type};
    for (Known **cell = first; cell <= last; cell++) {
        *cell = known;
    }
}

static void forget_registers(Flattener *flattener)
{
    VG_(memset)(flattener->cells, 0, sizeof flattener->cells);
}

static IRExpr *read_register(Flattener *flattener, IRExpr *get)
{
    Int offset = get->Iex.Get.offset;
    const Known *known = flattener->cells[offset / CELL_BYTES];

    if (known && known->value && known->offset == offset && known->type == get->Iex.Get.ty) {
        return known->value;
    }

    IRExpr *value = ir_assign(flattener->out, get);

    remember(flattener, offset, get->Iex.Get.ty, value, False);
    return value;
}

static IRExpr **atoms(Flattener *flattener, IRExpr **trees)
{
    IRExpr **result = shallowCopyIRExprVec(trees);

    for (IRExpr **each = result; *each; each++) {
        *each = is_IRExpr_VECRET_or_GSPTR(*each) ? *each : atom(flattener, *each);
    }
    return result;
}

/* An atom, or one operation on atoms. The decoder shares trees, so none is changed in place. */
static IRExpr *operation(Flattener *flattener, IRExpr *tree)
{
    IRExpr *a;
    IRExpr *b;
    IRExpr *c;
    IRExpr **arguments;

    switch (tree->tag) {
    case Iex_RdTmp:
        a = tree->Iex.RdTmp.tmp < flattener->copy_count ? flattener->copies[tree->Iex.RdTmp.tmp]
                                                        : NULL;
        return a ? a : tree;
    case Iex_Get:
        return read_register(flattener, tree);
    case Iex_GetI:
        return IRExpr_GetI(tree->Iex.GetI.descr, atom(flattener, tree->Iex.GetI.ix),
                           tree->Iex.GetI.bias);
    case Iex_Load:
        return IRExpr_Load(tree->Iex.Load.end, tree->Iex.Load.ty,
                           atom(flattener, tree->Iex.Load.addr));
    case Iex_Unop:
        return IRExpr_Unop(tree->Iex.Unop.op, atom(flattener, tree->Iex.Unop.arg));
    case Iex_Binop:
        a = atom(flattener, tree->Iex.Binop.arg1);
        return IRExpr_Binop(tree->Iex.Binop.op, a, atom(flattener, tree->Iex.Binop.arg2));
    case Iex_Triop:
        a = atom(flattener, tree->Iex.Triop.details->arg1);
        b = atom(flattener, tree->Iex.Triop.details->arg2);
        return IRExpr_Triop(tree->Iex.Triop.details->op, a, b,
                            atom(flattener, tree->Iex.Triop.details->arg3));
    case Iex_Qop:
        a = atom(flattener, tree->Iex.Qop.details->arg1);
        b = atom(flattener, tree->Iex.Qop.details->arg2);
        c = atom(flattener, tree->Iex.Qop.details->arg3);
        return IRExpr_Qop(tree->Iex.Qop.details->op, a, b, c,
                          atom(flattener, tree->Iex.Qop.details->arg4));
    case Iex_ITE:
        a = atom(flattener, tree->Iex.ITE.cond);
        b = atom(flattener, tree->Iex.ITE.iftrue);
        return IRExpr_ITE(a, b, atom(flattener, tree->Iex.ITE.iffalse));
    case Iex_CCall:
        arguments = atoms(flattener, tree->Iex.CCall.args);
        a = flattener->specialise(tree->Iex.CCall.cee->name, arguments, flattener->out->stmts,
                                  flattener->out->stmts_used);
        return a ? operation(flattener, a)
                 : IRExpr_CCall(tree->Iex.CCall.cee, tree->Iex.CCall.retty, arguments);
    default:
        tl_assert(tree->tag == Iex_Const);
        return tree;
    }
}

static IRExpr *atom(Flattener *flattener, IRExpr *tree)
{
    IRExpr *value = operation(flattener, tree);

    return isIRAtom(value) ? value : ir_assign(flattener->out, value);
}

static void make_atom(Flattener *flattener, IRExpr **tree)
{
    if (*tree) {
        *tree = atom(flattener, *tree);
    }
}

static void flatten_access(Flattener *flattener, IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_Store:
        make_atom(flattener, &statement->Ist.Store.addr);
        make_atom(flattener, &statement->Ist.Store.data);
        break;
    case Ist_StoreG:
        make_atom(flattener, &statement->Ist.StoreG.details->addr);
        make_atom(flattener, &statement->Ist.StoreG.details->data);
        make_atom(flattener, &statement->Ist.StoreG.details->guard);
        break;
    case Ist_LoadG:
        make_atom(flattener, &statement->Ist.LoadG.details->addr);
        make_atom(flattener, &statement->Ist.LoadG.details->alt);
        make_atom(flattener, &statement->Ist.LoadG.details->guard);
        break;
    case Ist_CAS:
        make_atom(flattener, &statement->Ist.CAS.details->addr);
        make_atom(flattener, &statement->Ist.CAS.details->expdHi);
        make_atom(flattener, &statement->Ist.CAS.details->expdLo);
        make_atom(flattener, &statement->Ist.CAS.details->dataHi);
        make_atom(flattener, &statement->Ist.CAS.details->dataLo);
        break;
    case Ist_LLSC:
        make_atom(flattener, &statement->Ist.LLSC.addr);
        make_atom(flattener, &statement->Ist.LLSC.storedata);
        break;
    default:
        tl_assert(statement->tag == Ist_IMark || statement->tag == Ist_MBE);
    }
}

/* Returns whether the statement is still needed. */
static Bool flatten_statement(Flattener *flattener, IRStmt *statement)
{
    IRExpr *value;

    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        return False;
    case Ist_WrTmp:
        value = statement->Ist.WrTmp.data = operation(flattener, statement->Ist.WrTmp.data);
        flattener->copies[statement->Ist.WrTmp.tmp] = isIRAtom(value) ? value : NULL;
        return !isIRAtom(value);
    case Ist_Put:
        value = statement->Ist.Put.data = atom(flattener, statement->Ist.Put.data);
        remember(flattener, statement->Ist.Put.offset, typeOfIRExpr(flattener->out->tyenv, value),
                 value, True);
        return True;
    case Ist_PutI:
        make_atom(flattener, &statement->Ist.PutI.details->ix);
        make_atom(flattener, &statement->Ist.PutI.details->data);
        forget_registers(flattener);
        return True;
    case Ist_Dirty:
        make_atom(flattener, &statement->Ist.Dirty.details->mAddr);
        make_atom(flattener, &statement->Ist.Dirty.details->guard);
        statement->Ist.Dirty.details->args = atoms(flattener, statement->Ist.Dirty.details->args);
        forget_registers(flattener);
        return True;
    case Ist_Exit:
        make_atom(flattener, &statement->Ist.Exit.guard);
        return True;
    default:
        flatten_access(flattener, statement);
        return True;
    }
}

IRSB *flatten(const IRSB *block, Specialiser *specialise)
{
    Flattener flattener = {.out = ir_empty_like(block), .specialise = specialise};

    flattener.copy_count = block->tyenv->types_used;
    flattener.copies = LibVEX_Alloc((flattener.copy_count + 1) * sizeof(IRExpr *));
    VG_(memset)(flattener.copies, 0, flattener.copy_count * sizeof(IRExpr *));
    for (Int i = 0; i < block->stmts_used; i++) {
        if (flatten_statement(&flattener, block->stmts[i])) {
            addStmtToIRSB(flattener.out, block->stmts[i]);
        }
    }
    flattener.out->next = atom(&flattener, block->next);
    return flattener.out;
}
