/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The host's instructions, as far as counting them needs. Each host has a decoder, which needs only
 * Valgrind's types, so that it also links into a test.
 */
#ifndef TCGPROF_HOST_INSN_H
#define TCGPROF_HOST_INSN_H

#include "this-host.h"

typedef enum {
    INSN_DECLINED,
    INSN_PLAIN,
    INSN_ATOMIC,  /* it counts as no branch, however VEX carries it out */
    INSN_RETRIED, /* an atomic one that counts as a loop with one branch */
    INSN_REP,     /* it repeats itself, as rep movs does */
    INSN_BRANCH,  /* a conditional jump */
    INSN_JUMP,    /* from here on, the next instruction is not simply the one that follows */
    INSN_CALL,
    INSN_RETURN,
} InsnKind;

typedef struct {
    Addr address;
    Addr target; /* of a direct transfer, or of an operand that is relative to the instruction */
    InsnKind kind;
    UChar length;
    Bool is_indirect; /* a jump or call through a register or memory */
    HOST_INSN_MEMBERS
} Insn;

/* Reads no page from `end` on. Only the address and kind of a declined instruction are set. */
Insn insn_decode(Addr address, Addr end);

/* What VEX may get wrong about an instruction's floating point. */
typedef enum {
    FLOAT_UNUSED,
    FLOAT_SETS_MODE,
    FLOAT_READS_FLAGS,
    FLOAT_FUSES, /* a multiplication and an addition, which VEX would round apart */
} FloatUse;

FloatUse insn_float_use(const Insn *insn);

static inline const UChar *insn_bytes(const Insn *insn)
{
    return (const UChar *)insn->address;
}

static inline Addr insn_end(const Insn *insn)
{
    return insn->address + insn->length;
}

static inline Bool insn_is_atomic(const Insn *insn)
{
    return insn->kind == INSN_ATOMIC || insn->kind == INSN_RETRIED;
}

#endif
