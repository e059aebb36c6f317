/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Counts branches, and with --branch-sim=yes runs the predictor. */
#ifndef TCGPROF_ENGINE_VEX_BRANCH_H
#define TCGPROF_ENGINE_VEX_BRANCH_H

#include "engine/vex/builder.h"

/* `taken` is a word, 1 or 0. */
void branch_conditional(Builder *builder, IRExpr *taken);
void branch_indirect(Builder *builder, IRExpr *target);

#endif
