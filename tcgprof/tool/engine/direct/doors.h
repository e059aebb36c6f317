/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code before a trace's first instruction, and the links that lead there. */
#ifndef TCGPROF_ENGINE_DIRECT_DOORS_H
#define TCGPROF_ENGINE_DIRECT_DOORS_H

#include "engine/direct/traces.h"

/* The door by which code of `from` must jump to code of `to`. NULL stands for any function. */
Door door_between(const Function *from, const Function *to);

/* Emits a door, and those that it falls into, but for the plain one. */
void doors_emit(Trace *trace, const FunctionCode *code, Door door);

/* Emits what follows the plain door: the check for changed code, the turn and the hook. */
void doors_emit_checks(Trace *trace, const Origin *origin, const Insn *first, Bool checks_code);

/* The door of a finished trace, which is made if need be. */
UChar *door_of(Trace *trace, Door door);

/* These lead to the trace for `target`, or to a stop that will make it. */
void doors_emit_jump(Addr target, const Function *from);
void doors_emit_call(Addr target);
void doors_emit_branch(Condition condition, Addr target, const Function *from);

#endif
