/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The constants that TCG's aarch64 back end puts in registers, and the memory that code uses. */
#ifndef TCGPROF_HOST_ARM64_OPERANDS_H
#define TCGPROF_HOST_ARM64_OPERANDS_H

#include "host/arm64/insn.h"

/* What the instructions of one tcg_out_movi do. */
typedef struct {
    ULong value;
    UInt rd;
    Addr end;
} Constant;

/* Each is False if no such instructions start, or end, at that address. */
Bool constant_from(Addr start, Constant *constant);
Bool constant_before(Addr end, Constant *constant);

/* The same for those that the instruction at this address is one of. */
Bool constant_around(Addr address, Constant *constant);

/* A load or store at a fixed distance from a register, which stays as it is. */
typedef struct {
    UInt base;
    Long offset;
    UInt bytes; /* of one register */
    Bool stores;
    Bool is_pair;
    Bool is_vector;
} MemoryOperand;

/* An offset in a register counts if the instructions just before have put a constant there. */
Bool memory_operand_of(const Insn *insn, MemoryOperand *operand);

#endif
