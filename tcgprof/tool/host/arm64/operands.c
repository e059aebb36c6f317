/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/arm64/operands.h"

#include "valgrind/core.h"

#define LONGEST_CONSTANT_BYTES (4 * INSN_BYTES)

/* The field opc of the instructions that move 16 bits. */
enum {
    MOVN = 0,
    MOVZ = 2,
    MOVK = 3
};

static Bool is_wide_move(UInt word, UInt opc)
{
    return (word & 0x7f800000) == (0x12800000 | opc << 29);
}

static UInt wide_move_shift(UInt word)
{
    return 16 * word_field(word, 21, 2);
}

static ULong wide_move_bits(UInt word)
{
    return (ULong)word_field(word, 5, 16) << wide_move_shift(word);
}

/* The constant of a logical instruction: a run of ones, rotated within an element that repeats. */
static ULong bit_mask_of(UInt word)
{
    UInt size_field = word_field(word, 22, 1) << 6 | (~word_field(word, 10, 6) & 63) | 1;
    UInt size = 1U << (31 - __builtin_clz(size_field));
    UInt ones = word_field(word, 10, 6) % size + 1;
    UInt rotation = word_field(word, 16, 6);
    ULong mask = 0;

    for (UInt bit = 0; bit < 64; bit++) {
        mask |= (ULong)((bit + rotation) % size < ones) << bit;
    }
    return mask;
}

static Bool first_value(Addr address, ULong *value)
{
    UInt word = word_at(address);
    Addr literal = address + INSN_BYTES * word_signed_field(word, 5, 19);

    if (word_is_adr_or_adrp(word)) {
        *value = word_adr_result(word, address);
        return True;
    }
    if ((word & 0xff000000) == 0x58000000 && core_readable(literal, sizeof *value)) {
        *value = *(const ULong *)literal;
        return True;
    }
    if (is_wide_move(word, MOVZ) || is_wide_move(word, MOVN)) {
        *value = is_wide_move(word, MOVZ) ? wide_move_bits(word) : ~wide_move_bits(word);
    } else if ((word & 0x7f800000) == 0x32000000 && word_rn(word) == REGISTER_31) {
        *value = bit_mask_of(word); /* orr with zero */
    } else {
        return False;
    }
    *value = word >> 31 ? *value : (UInt)*value;
    return True;
}

Bool constant_from(Addr start, Constant *constant)
{
    UInt first = word_at(start);
    Long amount;

    *constant = (Constant){.rd = word_rd(first), .end = start + INSN_BYTES};
    if (!first_value(start, &constant->value)) {
        return False;
    }
    for (UInt word; word_rd(word = word_at(constant->end)) == constant->rd;
         constant->end += INSN_BYTES) {
        if (is_wide_move(word, MOVK)) {
            constant->value &= ~(0xffffULL << wide_move_shift(word));
            constant->value |= wide_move_bits(word);
        } else if (word_is_adr_or_adrp(word_at(constant->end - INSN_BYTES)) &&
                   word_adds_constant(word, &amount) && word_rn(word) == constant->rd) {
            constant->value += amount;
        } else {
            break;
        }
    }
    return True;
}

Bool constant_around(Addr address, Constant *constant)
{
    for (Addr start = address; address - start < LONGEST_CONSTANT_BYTES; start -= INSN_BYTES) {
        if (constant_from(start, constant)) {
            return constant->end > address;
        }
    }
    return False;
}

Bool constant_before(Addr end, Constant *constant)
{
    return constant_around(end - INSN_BYTES, constant) && constant->end == end;
}

Bool memory_operand_of(const Insn *insn, MemoryOperand *operand)
{
    UInt word = insn->word;
    Bool is_vector = word_field(word, 26, 1);
    UInt size = word >> 30;
    UInt opc = word_field(word, 22, 2);
    Constant index;

    *operand = (MemoryOperand){.base = word_rn(word),
                               .bytes = is_vector && opc >= 2 ? 16 : 1U << size,
                               .stores = is_vector ? opc % 2 == 0 : opc == 0,
                               .is_vector = is_vector};
    if ((word & 0x3b000000) == 0x39000000) {
        operand->offset = (Long)word_field(word, 10, 12) * operand->bytes;
    } else if ((word & 0x3b200c00) == 0x38000000) {
        operand->offset = word_signed_field(word, 12, 9);
    } else if ((word & 0x3b201c00) == 0x38200800 && constant_before(insn->address, &index) &&
               index.rd == word_field(word, 16, 5)) {
        operand->offset = (Long)index.value;
    } else if ((word & 0x3b800000) == 0x29000000) {
        operand->bytes = 4U << (is_vector ? size : size / 2);
        operand->offset = word_signed_field(word, 15, 7) * operand->bytes;
        operand->stores = opc == 0;
        operand->is_pair = True;
    } else {
        return False;
    }
    return True;
}
