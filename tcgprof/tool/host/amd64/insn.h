/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The rest of the decoder for amd64. It tells only what is needed to count and copy an instruction,
 * and declines any that it does not know.
 */
#ifndef TCGPROF_HOST_AMD64_INSN_H
#define TCGPROF_HOST_AMD64_INSN_H

#include "host/amd64/forms.h"

#define INSN_MAX_BYTES 15

enum {
    REX_B = 1,
    REX_X = 2,
    REX_R = 4,
    REX_W = 8
};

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

/* The reg field of its ModRM byte, which for some opcodes chooses the operation; or 0. */
static inline UInt insn_digit(const Insn *insn)
{
    return insn->modrm ? insn_bytes(insn)[insn->modrm] >> 3 & 7 : 0;
}

static inline Bool insn_uses_memory(const Insn *insn)
{
    return insn->modrm && insn_bytes(insn)[insn->modrm] < 0xc0;
}

/* Where the 32-bit displacement that ends at `end` points. */
static inline Addr insn_displaced(Addr end)
{
    Int displacement;

    __builtin_memcpy(&displacement, (const void *)(end - sizeof displacement), sizeof displacement);
    return end + (Long)displacement;
}

#endif
