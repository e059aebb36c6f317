/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts branches, and with --branch-sim=yes runs Callgrind's model of a predictor, all inline. */
#ifndef TCGPROF_ENGINE_VEX_BRANCH_H
#define TCGPROF_ENGINE_VEX_BRANCH_H

#include "engine/vex/builder.h"

/* `is_last`: the instruction has no later exit. */
void branch_conditional(Builder *builder, const IRStmt *exit, Bool is_last);
void branch_indirect(Builder *builder, IRExpr *target);

#endif
