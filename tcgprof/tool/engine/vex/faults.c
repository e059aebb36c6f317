/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/faults.h"

#include "host/host.h"

/* Whether a statement must stay after the write. */
static Bool depends(const IRSB *block, const IRStmt *statement, const IRStmt *put)
{
    const IRExpr *get = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;
    const IRExpr *data = statement->tag == Ist_Put ? statement->Ist.Put.data : get;

    if (!data || (get && get->tag != Iex_Get)) {
        return statement->tag == Ist_IMark || statement->tag == Ist_Exit ||
               statement->tag == Ist_Dirty || statement->tag == Ist_PutI ||
               (get && get->tag == Iex_GetI);
    }

    Int offset = get ? get->Iex.Get.offset : statement->Ist.Put.offset;

    return offset <
               put->Ist.Put.offset + sizeofIRType(typeOfIRExpr(block->tyenv, put->Ist.Put.data)) &&
           put->Ist.Put.offset < offset + sizeofIRType(typeOfIRExpr(block->tyenv, data));
}

void faults_make_exact(IRSB *block)
{
    IRStmt **statements = block->stmts;

    for (Int i = block->stmts_used - 1; i >= 0; i--) {
        IRStmt *put = statements[i];
        Int last_access = i;

        if (put->tag != Ist_Put || put->Ist.Put.offset == HOST_IP) {
            continue;
        }
        for (Int j = i + 1; j < block->stmts_used && !depends(block, statements[j], put); j++) {
            last_access = ir_accessed_address(statements[j]) ? j : last_access;
        }
        VG_(memmove)(statements + i, statements + i + 1, (last_access - i) * sizeof put);
        statements[last_access] = put;
    }
}
