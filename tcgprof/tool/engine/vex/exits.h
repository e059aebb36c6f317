/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR for leaving a superblock: its counts, and a call to C for whatever changes the context. */
#ifndef TCGPROF_ENGINE_VEX_EXITS_H
#define TCGPROF_ENGINE_VEX_EXITS_H

#include "engine/vex/builder.h"

/* Whether leaving in this way raises a signal, so that the instruction does not complete. */
Bool exits_fault(IRJumpKind kind);

/* Whether a statement is a side exit, other than one that raises a signal. */
Bool exits_leaves(const IRStmt *statement);

/* Before such a statement. `is_last`: the instruction has no later one. */
void exits_at_side(Builder *builder, const IRStmt *statement, Bool is_last);

/* At the end, where `next` and `jumpkind` are set. `has_branched`: its last instruction has an
 * exit. */
void exits_at_end(Builder *builder, Bool has_branched);

#endif
