/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * VEX is told to write every register at every instruction, so that a superblock can be cut
 * anywhere. Once it is known where the cut is, this takes out the writes that nothing can see.
 */
#ifndef TCGPROF_ENGINE_VEX_PUTS_H
#define TCGPROF_ENGINE_VEX_PUTS_H

#include "engine/vex/ir.h"

/* Whether a statement can raise a signal, or calls a helper that may. */
Bool puts_may_fault(const IRStmt *statement);

/*
 * Is given the program's statements in order, and may turn an earlier one into a no-op. A fault's
 * handler sees every register, so the caller says which statements can really fault.
 */
void puts_note(const IRTypeEnv *types, IRStmt *statement, Bool may_fault);

/* The superblock ends here. */
void puts_finish(void);

#endif
