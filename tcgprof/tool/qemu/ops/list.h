/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The ops of each TB in the buffer, after optimisation, and the host code that each became.
 *
 * A list is made as tcg_gen_code returns, before any thread can run the TB. It is freed when other
 * code takes its place, unless it is kept.
 */
#ifndef TCGPROF_QEMU_OPS_LIST_H
#define TCGPROF_QEMU_OPS_LIST_H

#include "qemu/ops/counts.h"

/* Offsets are from the start of the TB's code. An op starts where the one before it ends. */
typedef struct {
    UInt slow_path; /* these two are role.c's, for an access that has been planned */
    UShort check_end;
    UShort end;
    UShort kind;
    UShort row : 15;          /* its guest instruction, from 0 */
    UShort is_addressing : 1; /* its result serves only to address memory */
} Op;

typedef struct {
    HChar *texts; /* one string after another, as `-d op_opt` has them; or NULL */
    Bool is_kept;
    UInt count; /* insn_start is left out */
    Op ops[];
} OpList;

/*
 * Reads the ops of a TCGContext, for the TB of `code_bytes` at `code`. `ends` has the size of the
 * code after each. False if they disagree with QEMU's own table of guest instructions.
 */
Bool op_list_read(Addr context, Addr code, SizeT code_bytes, const XArray *ends, Bool with_texts);

/* That of the TB which starts here, or NULL. */
OpList *op_list_of(Addr code);

/* The op whose code, or whose slow path, holds an offset; or NULL. */
Op *op_list_at(OpList *list, UInt offset);

static inline UInt op_start(const OpList *list, const Op *op)
{
    return op > list->ops ? op[-1].end : 0;
}

static inline OpKind *op_kind(const Op *op)
{
    return list_at(op_kinds(), op->kind);
}

#endif
