/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Short forms for writing flat VEX IR. Each function appends to `out`, and one that returns an
 * expression returns an atom. Values are 64 bits wide unless a name says otherwise.
 */
#ifndef TCGPROF_ENGINE_VEX_IR_H
#define TCGPROF_ENGINE_VEX_IR_H

#include "base/support.h"

#include "libvex_ir.h"

/* The name and address of a function, as ir_call() takes them. */
#define IR_HELPER(function) #function, (void *)(function)

/* A superblock with the same ending and temporaries as `block`, and no statements. */
IRSB *ir_empty_like(const IRSB *block);

IRExpr *ir_word(UWord value);
IRExpr *ir_pointer(const void *pointer);
IRExpr *ir_byte(UChar value);

IRExpr *ir_assign(IRSB *out, IRExpr *value);
IRExpr *ir_unop(IRSB *out, IROp op, IRExpr *a);
IRExpr *ir_binop(IRSB *out, IROp op, IRExpr *a, IRExpr *b);
IRExpr *ir_is_zero(IRSB *out, IRExpr *value);
IRExpr *ir_choose(IRSB *out, IRExpr *condition, IRExpr *if_true, IRExpr *if_false);
IRExpr *ir_offset(IRSB *out, IRExpr *base, Long offset);

IRExpr *ir_load(IRSB *out, IRType type, IRExpr *address);
void ir_store(IRSB *out, IRExpr *address, IRExpr *value);
/* Adds to the word at an offset from `base`, and returns the sum. */
IRExpr *ir_add_to(IRSB *out, IRExpr *base, Long offset, IRExpr *amount);
void ir_put(IRSB *out, Int offset, IRExpr *value);

/* Calls a function that returns nothing, if `guard` is NULL or true. */
void ir_call(IRSB *out, IRExpr *guard, const HChar *name, void *function, IRExpr **arguments);
IRExpr *ir_call_for_word(IRSB *out, const HChar *name, void *function, IRExpr **arguments);

void ir_exit(IRSB *out, IRExpr *guard, IRJumpKind kind, Addr target);

/* The address of the memory that a statement reads or writes, or NULL. */
IRExpr *ir_accessed_address(const IRStmt *statement);

#endif
