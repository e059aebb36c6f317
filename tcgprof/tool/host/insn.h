/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A decoder for amd64 instructions. It tells only what is needed to count and copy one, and
 * declines any that it does not know. It needs only Valgrind's types, so it also links into a test.
 */
#ifndef TCGPROF_HOST_INSN_H
#define TCGPROF_HOST_INSN_H

#include "host/forms.h"

#define INSN_MAX_BYTES 15

typedef struct {
    Addr address;
    Addr target; /* of a direct transfer, or of an operand that is relative to rip */
    InsnKind kind;
    UChar length;
    UChar opcode;
    UChar map;        /* an OpcodeMap */
    UChar modrm;      /* its offset, or 0 if there is none */
    UChar rex;        /* the low four bits, from a REX or VEX prefix */
    UChar segment;    /* the prefix for fs or gs, or 0 */
    Bool is_indirect; /* a jump or call through a register or memory */
    Bool from_rip;
    UShort registers; /* a bit for each that it names, whether general or vector; perhaps more */
} Insn;

enum {
    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8
};

/* Reads no page from `end` on. Only the address and kind of a declined instruction are set. */
Insn insn_decode(Addr address, Addr end);

/* The rest of an accepted instruction's encoding, which few need. */
typedef struct {
    Prefix prefix;
    Bool is_narrow;       /* it has the prefix 0x66 */
    Bool is_long;         /* VEX.L */
    Bool short_addresses; /* it has the prefix 0x67 */
    UChar operand_length; /* of the ModRM byte, with the SIB byte and the displacement */
} InsnEncoding;

InsnEncoding insn_encoding(const Insn *insn);

/* What an instruction does with the arithmetic flags. */
typedef enum {
    FLAGS_MAY_READ, /* or it is not known */
    FLAGS_UNTOUCHED,
    FLAGS_OVERWRITTEN,
} FlagsUse;

FlagsUse insn_flags_use(const Insn *insn);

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

/* The reg field of its ModRM byte, which for some opcodes chooses the operation; or 0. */
static inline UInt insn_digit(const Insn *insn)
{
    return insn->modrm ? insn_bytes(insn)[insn->modrm] >> 3 & 7 : 0;
}

static inline Bool insn_uses_memory(const Insn *insn)
{
    return insn->modrm && insn_bytes(insn)[insn->modrm] < 0xc0;
}

/* Whether it is ldmxcsr, and whether it is stmxcsr. */
static inline Bool insn_loads_mxcsr(const Insn *insn)
{
    return insn->opcode == 0xae && insn_uses_memory(insn) &&
           (insn_bytes(insn)[insn->modrm] >> 3 & 7) == 2;
}

static inline Bool insn_stores_mxcsr(const Insn *insn)
{
    return insn->opcode == 0xae && insn_uses_memory(insn) &&
           (insn_bytes(insn)[insn->modrm] >> 3 & 7) == 3;
}

#endif
