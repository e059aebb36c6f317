/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/scan.h"

#include "host/arm64/insn.h"

#define OPCODE_BL 0x25

static UInt word_in(Code code, ULong address)
{
    return word_at((Addr)code.bytes + (address - code.bounds.start));
}

/* Stores and the instructions that branch have no result in Rd. */
static Bool may_set_rd(UInt word)
{
    return (word & 0x0a400000) != 0x08000000 && (word & 0x1c000000) != 0x14000000;
}

/*
 * An address takes an adrp and an add, which a compiler may move apart, and one more add if it goes
 * through an anchor. So this keeps the address that each register holds, in the order of the file.
 */
ULong scan_reference(Code code, ULong target)
{
    ULong held[REGISTER_31 + 1] = {0};

    for (ULong at = code.bounds.start; at + INSN_BYTES <= code.bounds.end; at += INSN_BYTES) {
        UInt word = word_in(code, at);
        ULong *result = &held[word_rd(word)];
        Long amount;

        if (word_is_adr_or_adrp(word)) {
            *result = word_adr_result(word, at);
        } else if (word_adds_constant(word, &amount) && held[word_rn(word)]) {
            *result = held[word_rn(word)] + amount;
            if (*result == target) {
                return at;
            }
        } else if (may_set_rd(word)) {
            *result = 0;
        }
    }
    return 0;
}

ULong scan_call(Code code, ULong function)
{
    for (ULong at = code.bounds.start; at + INSN_BYTES <= code.bounds.end; at += INSN_BYTES) {
        UInt word = word_in(code, at);

        if (word >> 26 == OPCODE_BL &&
            at + INSN_BYTES * word_signed_field(word, 0, 26) == function) {
            return at;
        }
    }
    return 0;
}

ULong scan_jump(Code code, Range from, Range to)
{
    range_narrow(&from, code.bounds);
    for (ULong at = from.start; at + INSN_BYTES <= from.end; at += INSN_BYTES) {
        Insn insn = insn_of_word(word_in(code, at), at);

        if ((insn.kind == INSN_JUMP || insn.kind == INSN_BRANCH) && range_holds(to, insn.target)) {
            return at;
        }
    }
    return 0;
}
