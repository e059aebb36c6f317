/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What --dump-ops=yes adds up, for the whole process: by guest code, op, role and field.
 * Nothing here is freed, so count/ may tally into any of these numbers for good.
 */
#ifndef TCGPROF_QEMU_OPS_COUNTS_H
#define TCGPROF_QEMU_OPS_COUNTS_H

#include "qemu/ops/state.h"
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
    ROLE_KINDS /* as a role: none, for code that is in no op */
} Role;

const HChar *role_name(Role role);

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
} OpKind;

/* `name` is interned. */
OpKind *op_kind_named(const HChar *name);

/* By id. */
const XArray *op_kinds(void);

typedef struct {
    const Place *place; /* a guest instruction or, without --dump-instr=yes, a guest function */
    const OpKind *op;   /* or NULL */
    StateField *field;  /* that is loaded or stored, or NULL */
    Role role;
    Bool stores;
} CodeKey;

typedef struct {
    VgHashNode node;
    CodeKey key;
    ULong executions; /* of ops */
    ULong ir;
} CodeCounts;

CodeCounts *code_counts_for(const CodeKey *key);
const XArray *code_counts_all(void);

/* Notes that the code of an op calls a function from a place. */
void op_note_call(const OpKind *kind, const Place *site, const Function *callee);

/* The name of the op that did, or "(several)", or "(unknown)". */
const HChar *op_calling(const Place *site, const Function *callee);

void code_counts_zero(void);

#endif
