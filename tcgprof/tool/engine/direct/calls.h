/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The code for calls, returns and jumps into another function.
 *
 * A real call and a real return are made on the shadow stack, so that the processor predicts them.
 * The program's own stack gets its own return address, and nothing else.
 */
#ifndef TCGPROF_ENGINE_DIRECT_CALLS_H
#define TCGPROF_ENGINE_DIRECT_CALLS_H

#include "engine/direct/copy.h"

/* Each follows the exit's count. For an indirect one, SCRATCH holds the target. */
void calls_emit_call(Copier *copier, TraceExit *edge, Bool may_change_flags);
void calls_emit_return(Copier *copier, Bool may_change_flags);
void calls_emit_jump(const TraceExit *edge, Bool may_change_flags);

/* Needs rcx in cpu.spilled[0], and leaves it so for the stop that must follow. */
void calls_emit_indirect_jump(const TraceExit *edge);

#endif
