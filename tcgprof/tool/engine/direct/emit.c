/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/emit.h"

#include "host/amd64/insn.h"

#define ESCAPE 0x0f00

UChar *emit_next;

static void byte(UInt value)
{
    *emit_next++ = value;
}

static void double_word(UInt value)
{
    __builtin_memcpy(emit_next, &value, sizeof value);
    emit_next += sizeof value;
}

void emit_bytes(const UChar *bytes, UInt count)
{
    UChar *next = emit_next;

    emit_next += count;
    while (count-- > 0) {
        *next++ = *bytes++;
    }
}

static void start(UInt rex, UInt opcode)
{
    if (rex) {
        byte(0x40 | rex);
    }
    if (opcode & ESCAPE) {
        byte(ESCAPE >> 8);
    }
    byte(opcode);
}

static UInt rex_bit(UInt reg, UInt bit)
{
    return reg & 8 ? bit : 0;
}

static void with_register(UInt rex, UInt opcode, UInt reg, UInt other)
{
    start(rex | rex_bit(reg, REX_R) | rex_bit(other, REX_B), opcode);
    byte(0xc0 | (reg & 7) << 3 | (other & 7));
}

static void with_memory(UInt rex, UInt opcode, UInt reg, Mem memory)
{
    Bool has_base = memory.base != NO_REG;
    Bool is_short = has_base && memory.offset == (Char)memory.offset;
    Bool has_sib = !has_base || memory.index != NO_REG || (memory.base & 7) == RSP;
    UInt base = has_base ? memory.base & 7 : RBP;

    start(rex | rex_bit(reg, REX_R) | rex_bit(memory.index, REX_X) | rex_bit(memory.base, REX_B),
          opcode);
    byte((is_short ? 0x40 : has_base ? 0x80 : 0) | (reg & 7) << 3 | (has_sib ? RSP : base));
    if (has_sib) {
        byte(memory.shift << 6 | (memory.index == NO_REG ? RSP : memory.index & 7) << 3 | base);
    }
    if (is_short) {
        byte(memory.offset);
    } else {
        double_word(memory.offset);
    }
}

void emit_move(Reg to, Reg from)
{
    with_register(REX_W, 0x8b, to, from);
}

void emit_exchange(Reg a, Reg b)
{
    with_register(REX_W, 0x87, a, b);
}

void emit_constant(Reg to, ULong value)
{
    start(REX_W | rex_bit(to, REX_B), 0xb8 | (to & 7));
    double_word(value);
    double_word(value >> 32);
}

void emit_not(Reg reg)
{
    with_register(REX_W, 0xf7, 2, reg);
}

void emit_low_16_bits(Reg to, Reg from)
{
    with_register(0, ESCAPE | 0xb7, to, from);
}

void emit_lea(Reg to, Mem address)
{
    with_memory(REX_W, 0x8d, to, address);
}

void emit_load(Reg to, Mem from)
{
    with_memory(REX_W, 0x8b, to, from);
}

void emit_load_byte(Reg to, Mem from)
{
    with_memory(0, ESCAPE | 0xb6, to, from);
}

void emit_store(Mem to, Reg from)
{
    with_memory(REX_W, 0x89, from, to);
}

void emit_store_byte(Mem to, Reg from)
{
    with_memory(0, 0x88, from, to);
}

void emit_store_constant(Mem to, Int value)
{
    with_memory(REX_W, 0xc7, 0, to);
    double_word(value);
}

void emit_store_constant_32(Mem to, UInt value)
{
    with_memory(0, 0xc7, 0, to);
    double_word(value);
}

void emit_push(Reg reg)
{
    start(rex_bit(reg, REX_B), 0x50 | (reg & 7));
}

void emit_push_constant(Int value)
{
    byte(0x68);
    double_word(value);
}

void emit_push_memory(Mem from)
{
    with_memory(0, 0xff, 6, from);
}

static void with_operand(UInt opcode, Reg reg, const UChar *modrm, UInt count, UInt rex)
{
    start(REX_W | rex_bit(reg, REX_R) | (rex & (REX_X | REX_B)), opcode);
    byte((*modrm & 0xc7) | (reg & 7) << 3);
    emit_bytes(modrm + 1, count - 1);
}

void emit_load_operand(Reg to, const UChar *modrm, UInt count, UInt rex, UChar segment)
{
    emit_bytes(&segment, segment != 0);
    with_operand(0x8b, to, modrm, count, rex);
}

void emit_operand_address(Reg to, const UChar *modrm, UInt count, UInt rex, Bool is_short)
{
    if (is_short) {
        byte(0x67);
    }
    with_operand(0x8d, to, modrm, count, rex);
}

void emit_mmx(MmxOperation operation, Mmx reg, Mem memory)
{
    with_memory(0, ESCAPE | operation, reg, memory);
}

void emit_mmx_registers(MmxOperation operation, Mmx to, Mmx from)
{
    with_register(0, ESCAPE | operation, to, from);
}

void emit_to_mmx(Mmx to, Reg from)
{
    with_register(REX_W, ESCAPE | 0x6e, to, from);
}

void emit_from_mmx(Reg to, Mmx from)
{
    with_register(REX_W, ESCAPE | 0x7e, from, to);
}

void emit_top_16_bits(Reg to, Mmx from)
{
    with_register(0, ESCAPE | 0xc5, to, from);
    byte(3);
}

void emit_aim(UChar *displacement, const void *target)
{
    Int distance = (const UChar *)target - (displacement + sizeof distance);

    __builtin_memcpy(displacement, &distance, sizeof distance);
}

static UChar *transfer(UInt opcode, const void *target)
{
    start(0, opcode);
    emit_aim(emit_next, target);
    emit_next += sizeof(Int);
    return emit_next - sizeof(Int);
}

static UChar *skip(UInt opcode)
{
    byte(opcode);
    return emit_next++;
}

UChar *emit_jump(const void *target)
{
    return transfer(0xe9, target);
}

UChar *emit_branch(UInt condition, const void *target)
{
    return transfer(ESCAPE | 0x80 | condition, target);
}

UChar *emit_call(const void *target)
{
    return transfer(0xe8, target);
}

UChar *emit_skip_if(Condition condition)
{
    return skip(0x70 | condition);
}

UChar *emit_skip_if_rcx_zero(void)
{
    return skip(0xe3);
}

void emit_label(UChar *skip)
{
    tl_assert(emit_next - skip <= 128);
    *skip = emit_next - (skip + 1);
}

void emit_jump_to(Reg target)
{
    with_register(0, 0xff, 4, target);
}

void emit_jump_through(Mem target)
{
    with_memory(0, 0xff, 4, target);
}

void emit_call_through(Mem target)
{
    with_memory(0, 0xff, 2, target);
}

void emit_return(void)
{
    byte(0xc3);
}

void emit_increment(Mem counter)
{
    with_memory(REX_W, 0xff, 0, counter);
}

void emit_compare(Reg reg, Mem memory)
{
    with_memory(REX_W, 0x3b, reg, memory);
}

void emit_compare_constant_32(Mem memory, UInt value)
{
    with_memory(0, 0x81, 7, memory);
    double_word(value);
}

void emit_test(Reg reg)
{
    with_register(REX_W, 0x85, reg, reg);
}

void emit_shift_right(Reg reg, UInt bits)
{
    with_register(REX_W, 0xc1, 5, reg);
    byte(bits);
}

void emit_and_constant(Reg reg, Int mask)
{
    with_register(REX_W, 0x81, 4, reg);
    double_word(mask);
}

void emit_add(Reg to, Mem memory)
{
    with_memory(REX_W, 0x03, to, memory);
}

void emit_compare_constant(Mem memory, Int value)
{
    with_memory(REX_W, 0x81, 7, memory);
    double_word(value);
}
