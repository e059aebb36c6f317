/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies the program's instructions into a trace, lending back the borrowed registers as needed. */
#ifndef TCGPROF_ENGINE_DIRECT_COPY_H
#define TCGPROF_ENGINE_DIRECT_COPY_H

#include "engine/direct/traces.h"

typedef struct {
    Trace *trace;
    UInt index; /* of the instruction at hand */
    Holding holding;
    Bool is_counted;
} Copier;

/* An instruction that is no transfer. */
void copy_insn(Copier *copier, const Insn *insn);

/* Loads SCRATCH with where an indirect jump or call leads. Both registers must be the engine's. */
void copy_target(Copier *copier, const Insn *insn);

/* Likewise, with the address of the operand in memory, less its segment's base. */
void copy_operand_address(Copier *copier, const Insn *insn);

/* The code that follows can fault on behalf of the instruction at hand. */
void copy_may_fault(Copier *copier);

/* Emits the code that takes the borrowed registers back. */
void copy_release(Holding holding);

#endif
