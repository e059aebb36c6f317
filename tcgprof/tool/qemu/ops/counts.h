/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What --dump-ops=yes adds up, for the whole process: by kind of op, and by guest instruction.
 * Nothing here is freed, so count/ may tally into any of these numbers for good.
 */
#ifndef TCGPROF_QEMU_OPS_COUNTS_H
#define TCGPROF_QEMU_OPS_COUNTS_H

#include "symbols/place.h"

/* What a host instruction is for. docs/ops.md has the rules. */
typedef enum {
    ROLE_WORK,
    ROLE_LOAD_STATE,
    ROLE_STORE_STATE,
    ROLE_SPILL,
    ROLE_MOVE,
    ROLE_ADDRESS,
    ROLE_TLB_CHECK,
    ROLE_SLOW_PATH,
    ROLE_CALL,
    ROLE_TB_ENTRY,
    ROLE_TB_EXIT,
    ROLE_KINDS
} Role;

const HChar *role_name(Role role);

typedef struct {
    ULong executions;
    ULong costs[ROLE_KINDS]; /* Ir */
} OpCounts;

typedef enum {
    OP_COMPUTES,
    OP_MOVES,
    OP_CALLS,
    OP_ACCESSES, /* the guest's memory */
    OP_LOADS,    /* QEMU's own, as does the next */
    OP_STORES,
    OP_EXITS,
    OP_STARTS_INSN, /* from here on they only mark a place, and are never executed */
    OP_LABELS,
    OP_DISCARDS,
} OpClass;

typedef struct {
    const HChar *name; /* interned, and as `-d op` has it */
    OpClass class;
    Bool is_64_bit;
    UShort id;
    OpCounts counts;
} OpKind;

/* `name` is interned. */
OpKind *op_kind_named(const HChar *name);

/* By id. */
const XArray *op_kinds(void);

/* Those of a guest instruction's place. NULL if there are none and `make` is False. */
OpCounts *op_counts_at(const Place *place, Bool make);

/* Notes that the code of an op calls a function from a place. */
void op_note_call(const OpKind *kind, const Place *site, const Function *callee);

/* The name of the op that did, or "(several)", or "(unknown)". */
const HChar *op_calling(const Place *site, const Function *callee);

void op_counts_zero(void);

#endif
