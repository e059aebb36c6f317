/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The fields and forms of A64 instructions that more than one module reads. */
#ifndef TCGPROF_HOST_ARM64_INSN_H
#define TCGPROF_HOST_ARM64_INSN_H

#include "host/insn.h"

#define INSN_BYTES 4UL

/* As a base, or in an addition, it is the stack pointer. Elsewhere it reads as zero. */
#define REGISTER_31 31

static inline UInt word_at(Addr address)
{
    return *(const UInt *)address;
}

static inline UInt word_field(UInt word, UInt first, UInt bits)
{
    return word >> first & ((1U << bits) - 1);
}

static inline Long word_signed_field(UInt word, UInt first, UInt bits)
{
    return (Long)((ULong)word << (64 - first - bits)) >> (64 - bits);
}

/* The destination, or what a load or store transfers; and the first source, or the base. */
static inline UInt word_rd(UInt word)
{
    return word_field(word, 0, 5);
}

static inline UInt word_rn(UInt word)
{
    return word_field(word, 5, 5);
}

static inline Bool word_is_adr_or_adrp(UInt word)
{
    return (word & 0x1f000000) == 0x10000000;
}

/* fmadd and its kin; fmla and fmls on vectors; and those two with one element of the second source.
 */
static inline Bool word_is_fmadd(UInt word)
{
    return (word & 0xff800000) == 0x1f000000;
}

static inline Bool word_is_fmla(UInt word)
{
    return (word & 0xbf20fc00) == 0x0e20cc00;
}

static inline Bool word_is_fmla_by_element(UInt word)
{
    return (word & 0xbf80b400) == 0x0f801000 || (word & 0xff80b400) == 0x5f801000;
}

/* The result of adr or adrp, at this address. */
ULong word_adr_result(UInt word, ULong address);

/* Whether it adds a constant to a 64-bit register, or subtracts one; and what it adds. */
Bool word_adds_constant(UInt word, Long *amount);

/* The same as insn_decode(), for a word that need not be in memory at that address. */
Insn insn_of_word(UInt word, ULong address);

#endif
