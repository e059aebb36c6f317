/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code for a trace's exits. */
#ifndef TCGPROF_ENGINE_DIRECT_EXITS_H
#define TCGPROF_ENGINE_DIRECT_EXITS_H

#include "engine/direct/copy.h"

/* Branches to a side exit, whose code is emitted only when it is first taken. */
void exits_emit_branch(UInt condition, const TraceExit *model, Holding holding);

/* Emits that code, and returns where to go on in it, given that the registers have been released.
 */
UChar *exits_emit_side(TraceExit *edge);

/* The last exit, by way of `insn` if that is a transfer. After a call, control falls off the end.
 */
void exits_emit_last(Copier *copier, const TraceExit *model, const Insn *insn);

/* Makes a goto_tb lead to where QEMU's does now, and returns that. */
Addr exits_update_goto_tb(TraceExit *edge);

#endif
