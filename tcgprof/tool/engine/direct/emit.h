/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An assembler for the few amd64 instructions that the direct engine adds to the program's.
 * Operands come in Intel's order and are 64 bits wide, unless a name says otherwise. None changes
 * the flags, but for those listed last.
 */
#ifndef TCGPROF_ENGINE_DIRECT_EMIT_H
#define TCGPROF_ENGINE_DIRECT_EMIT_H

#include "base/support.h"

typedef enum {
    RAX,
    RCX,
    RDX,
    RBX,
    RSP,
    RBP,
    RSI,
    RDI,
    R8,
    R9,
    R10,
    R11,
    NO_REG = 16
} Reg;
typedef enum {
    MM0,
    MM1,
    MM2,
    MM3,
    MM4,
    MM5
} Mmx;

/* As in the opcode of a conditional jump; the opposite differs in the lowest bit. */
typedef enum {
    IF_EQUAL = 4,
    IF_NOT_EQUAL,
    IF_NEGATIVE = 8,
    IF_NOT_NEGATIVE,
    IF_GREATER = 15
} Condition;

typedef enum {
    MMX_LOAD = 0x6f,
    MMX_STORE = 0x7f,
    MMX_ADD = 0xd4,
    MMX_AND = 0xdb,
    MMX_OR = 0xeb,
    MMX_XOR = 0xef,
    MMX_SUBTRACT = 0xfb,
    MMX_ADD_BYTES = 0xfc,
} MmxOperation;

/* base + (index << shift) + offset */
typedef struct {
    UChar base;
    UChar index;
    UChar shift;
    Int offset;
} Mem;

static inline Bool fits_32_bits(Long value)
{
    return value == (Int)value;
}

static inline Mem mem_at(Reg base, Long offset)
{
    return (Mem){base, NO_REG, 0, (Int)offset};
}

/* The tool's own data, which lies in the lowest 2 GiB. */
static inline Mem mem_fixed(const void *address)
{
    return mem_at(NO_REG, (Long)(Addr)address);
}

static inline Mem mem_in_table(const void *table, Reg index, UInt shift)
{
    return (Mem){NO_REG, index, shift, (Int)(Addr)table};
}

static inline Mem mem_sum(Reg base, Reg index, Int offset)
{
    return (Mem){base, index, 0, offset};
}

/* Where the next instruction goes. */
extern UChar *emit_next;

void emit_bytes(const UChar *bytes, UInt count);

void emit_move(Reg to, Reg from);
void emit_exchange(Reg a, Reg b);
void emit_constant(Reg to, ULong value);
void emit_not(Reg reg);
void emit_low_16_bits(Reg to, Reg from);
void emit_lea(Reg to, Mem address);
void emit_load(Reg to, Mem from);
void emit_load_byte(Reg to, Mem from);
void emit_store(Mem to, Reg from);
void emit_store_byte(Mem to, Reg from);
void emit_store_constant(Mem to, Int value);
void emit_store_constant_32(Mem to, UInt value);
void emit_push(Reg reg);
void emit_push_constant(Int value);
void emit_push_memory(Mem from);

/* Loads the operand that another instruction's ModRM bytes, REX bits and segment prefix name. */
void emit_load_operand(Reg to, const UChar *modrm, UInt count, UInt rex, UChar segment);

/* The same, for the operand's address within its segment. */
void emit_operand_address(Reg to, const UChar *modrm, UInt count, UInt rex, Bool is_short);

void emit_mmx(MmxOperation operation, Mmx reg, Mem memory);
void emit_mmx_registers(MmxOperation operation, Mmx to, Mmx from);
void emit_to_mmx(Mmx to, Reg from);
void emit_from_mmx(Reg to, Mmx from);
void emit_top_16_bits(Reg to, Mmx from);

/* These return their displacement, which emit_aim() can change later. */
UChar *emit_jump(const void *target);
UChar *emit_branch(UInt condition, const void *target);
UChar *emit_call(const void *target);
void emit_aim(UChar *displacement, const void *target);

#define EMIT_JUMP_BYTES 5

/* These go a short way forwards, to where emit_label() is called with their result. */
UChar *emit_skip_if(Condition condition);
UChar *emit_skip_if_rcx_zero(void);
void emit_label(UChar *skip);

void emit_jump_to(Reg target);
void emit_jump_through(Mem target);
void emit_call_through(Mem target);
void emit_return(void);

/* These change the flags. */
void emit_increment(Mem counter);
void emit_compare(Reg reg, Mem memory);
void emit_add(Reg to, Mem memory);
void emit_compare_constant(Mem memory, Int value);
void emit_compare_constant_32(Mem memory, UInt value);
void emit_test(Reg reg);
void emit_shift_right(Reg reg, UInt bits);
void emit_and_constant(Reg reg, Int mask);

#endif
