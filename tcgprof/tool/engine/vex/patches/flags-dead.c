/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/patches/flags.h"
#include "host/insn.h"

#define MOST_INSTRUCTIONS 16

/*
 * What each opcode does, sixteen to a line:
 *   S  sets the flags without reading them      a  arithmetic, by the operand byte's middle bits
 *   -  leaves them alone, and is one byte       h  a shift by a constant, likewise
 *   m  leaves them alone, with an operand byte  t  test, not, neg and so on, likewise
 *   b  the same, and a byte after it            c  inc, dec, call, jmp and push, likewise
 *   w  the same, and a word after it            j  a short jump
 *   i  leaves them alone, with a constant       J  a near jump
 *   p  a prefix                                 .  may read them, or is not known
 * A call and a return count as S.
 */
static const HChar one_byte[] = "SSSSSS..SSSSSS.."
                                "................"
                                "SSSSSS..SSSSSSp."
                                "SSSSSS..SSSSSS.."
                                "pppppppppppppppp"
                                "----------------"
                                "...mpppp.S.S...."
                                "................"
                                "aa.aSS..mmmm.m.."
                                "-.......--......"
                                "........SS......"
                                "........iiiiiiii"
                                "hh.S..bw.-......"
                                "hh.............."
                                "........SJ.j...."
                                "..pp..tt.......c";

static const HChar after_0f[] = "................"
                                "mmmmmmmm......mm"
                                "........mmm.mmSS"
                                "................"
                                "................"
                                "mm..mmmmmmmmmmmm"
                                "mmmmmmmmmmmmmmmm"
                                "b...mmm.......mm"
                                "................"
                                "................"
                                "...............S"
                                "......mm....SSmm"
                                "........--------"
                                "....m.mm...m...m"
                                "...........m...m"
                                "........mmmmmmm.";

static UInt operand_bytes(const UChar *operand)
{
    UInt mode = *operand >> 6;
    Bool has_index = mode != 3 && (*operand & 7) == 4;
    Bool is_absolute = mode == 0 && (operand[has_index] & 7) == 5;

    return 1 + has_index + (mode == 1) + (mode == 2 || is_absolute ? 4 : 0);
}

/* Resolves a kind that depends on the operand byte to S, m or '.'. */
static HChar refine(HChar kind, UChar opcode, const UChar *operand)
{
    UInt operation = *operand >> 3 & 7;

    switch (kind) {
    case 'a':
        return "SS..SSSS"[operation];
    case 'h':
        /* A shift by zero changes no flag. */
        return operation >= 4 && (opcode >= 0xd0 || operand[operand_bytes(operand)] & 31) ? 'S'
                                                                                          : '.';
    case 't':
        return "S.mSSSSS"[operation];
    case 'c':
        return "..S...m."[operation];
    default:
        return kind;
    }
}

/* The address of the instruction that runs next; or 0, with `dead` set, if this one settles it. */
static Addr step(Addr address, Bool *dead)
{
    const UChar *at = (const UChar *)address;
    UInt word_bytes = 4;
    Bool is_wide = False;

    for (; one_byte[*at] == 'p'; at++) {
        word_bytes = *at == 0x66 ? 2 : word_bytes;
        is_wide = (*at & 0xf8) == 0x48;
    }

    /* The two-byte prefix of AVX stands for 0x0f too. */
    UInt escape_bytes = *at == 0x0f ? 1 : *at == 0xc5 ? 2 : 0;
    UChar opcode = at[escape_bytes];
    HChar kind = escape_bytes ? after_0f[opcode] : one_byte[opcode];

    at += escape_bytes + 1;
    kind = VG_(strchr)("ahtc", kind) ? refine(kind, opcode, at) : kind;
    *dead = kind == 'S';
    switch (kind) {
    case '-':
        return (Addr)at;
    case 'm':
    case 'b':
        return (Addr)at + operand_bytes(at) + (kind == 'b');
    case 'w':
        return (Addr)at + operand_bytes(at) + (is_wide ? 4 : word_bytes);
    case 'i':
        return (Addr)at + (is_wide ? 8 : word_bytes);
    case 'j':
    case 'J':
        return host_jump_target((Addr)at - 1, kind == 'j' ? 2 : HOST_JUMP_BYTES);
    default:
        return 0;
    }
}

Bool flags_dead_at(Addr address, Range bounds)
{
    Bool dead = False;

    for (UInt i = 0; i < MOST_INSTRUCTIONS && address && range_holds(bounds, address); i++) {
        address = step(address, &dead);
    }
    return dead;
}
