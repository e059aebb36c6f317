/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instructions that read the clock or randomness, which repeat/ must pin or know of. */
#ifndef TCGPROF_ENGINE_VEX_INPUTS_H
#define TCGPROF_ENGINE_VEX_INPUTS_H

#include "engine/vex/ir.h"

/* Appends a statement of the instruction at `address`, or what stands in for it. */
void inputs_copy(IRSB *out, IRStmt *statement, Addr address);

#endif
