/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/puts.h"

#include "host/host.h"
#include "valgrind/engine.h"

#define MOST_UNSEEN 32

/* A write of a register, which nothing has seen so far. */
typedef struct {
    IRStmt *statement;
    Int start;
    Int end;
} Put;

static Put unseen[MOST_UNSEEN];
static UInt unseen_count;

/* Such an instruction keeps its writes. Without them VEX would drop its load, and so its fault. */
static Bool insn_may_fault;

/* Something sees the registers in this range of offsets. */
static void see(Int start, Int end)
{
    for (UInt i = unseen_count; i-- > 0;) {
        if (unseen[i].start < end && start < unseen[i].end) {
            unseen[i] = unseen[--unseen_count];
        }
    }
}

static void overwrite(Int start, Int end)
{
    for (UInt i = unseen_count; i-- > 0;) {
        if (unseen[i].start >= start && unseen[i].end <= end) {
            unseen[i].statement->tag = Ist_NoOp;
            unseen[i] = unseen[--unseen_count];
        }
    }
}

/* A helper may read any register too. */
Bool puts_may_fault(const IRStmt *statement)
{
    const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    Bool divides = value && value->tag == Iex_Binop && value->Iex.Binop.op >= Iop_DivU32 &&
                   value->Iex.Binop.op <= Iop_DivModU32to32;

    return statement->tag == Ist_Dirty || ir_accessed_address(statement) || divides;
}

void puts_note(const IRTypeEnv *types, IRStmt *statement, Bool may_fault)
{
    const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;

    if (statement->tag == Ist_IMark) {
        insn_may_fault = False;
    } else if (statement->tag == Ist_Put && !core_is_debugged()) {
        Int start = statement->Ist.Put.offset;
        Int end = start + sizeofIRType(typeOfIRExpr(types, statement->Ist.Put.data));

        overwrite(start, end);
        if (unseen_count < MOST_UNSEEN && (!insn_may_fault || start == HOST_IP)) {
            unseen[unseen_count++] = (Put){statement, start, end};
        }
    } else if (value && value->tag == Iex_Get) {
        see(value->Iex.Get.offset, value->Iex.Get.offset + sizeofIRType(value->Iex.Get.ty));
    } else if (statement->tag == Ist_Exit) {
        /* An exit sets the instruction pointer by itself. */
        see(0, HOST_IP);
        see(HOST_IP + (Int)sizeof(Addr), __INT_MAX__);
    } else if (may_fault || (value && value->tag == Iex_GetI)) {
        unseen_count = 0;
        insn_may_fault = True;
    }
}

void puts_finish(void)
{
    overwrite(HOST_IP, HOST_IP + (Int)sizeof(Addr));
    unseen_count = 0;
}
