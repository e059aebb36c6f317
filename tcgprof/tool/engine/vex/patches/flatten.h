/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Turns the decoder's trees into flat IR, in one pass that also does most of the simplifying.
 *
 * VEX makes several passes for this, and the one that replaces reads of registers takes time
 * quadratic in the size of the superblock. They are a sixth of a short run.
 */
#ifndef TCGPROF_ENGINE_VEX_PATCHES_FLATTEN_H
#define TCGPROF_ENGINE_VEX_PATCHES_FLATTEN_H

#include "engine/vex/ir.h"

/* VEX's: a cheaper expression for a call to one of its helpers, or NULL. */
typedef IRExpr *Specialiser(const HChar *helper, IRExpr **arguments, IRStmt **before, Int count);

/*
 * A read of a register that the superblock has already read or written uses that value, and copies
 * of values are left out. Every write and every load stays, in its order.
 */
IRSB *flatten(const IRSB *block, Specialiser *specialise);

#endif
