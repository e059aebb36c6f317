/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The memory that a common amd64 instruction reads and writes, as VEX sees it: reading and then
 * writing one operand is a write alone.
 */
#ifndef TCGPROF_HOST_AMD64_ACCESSES_H
#define TCGPROF_HOST_AMD64_ACCESSES_H

#include "host/amd64/insn.h"

typedef enum {
    STACK_UNUSED,
    STACK_PUSHES,
    STACK_POPS,
    STACK_LEAVES, /* it pops from where rbp points */
    /* VEX, and so Callgrind, stores a register below the stack to reach one of its bits. */
    STACK_TESTS_BIT,   /* a write and a read */
    STACK_CHANGES_BIT, /* two writes and a read */
} StackUse;

#define STACK_BITS_OFFSET (-288)

typedef struct {
    UChar operand_bytes; /* 0 if it has no operand in memory, or does not touch it */
    Bool writes_operand;
    StackUse stack; /* of one word, after the operand */
} Accesses;

/* False for a rarer instruction, whose accesses are not listed. */
Bool accesses_of(const Insn *insn, Accesses *accesses);

#endif
