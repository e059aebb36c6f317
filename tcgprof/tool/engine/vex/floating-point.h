/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * VEX lacks some modes of floating point, and all its flags. This warns if that may matter. It also
 * stands in for the fused instructions that VEX rounds twice.
 */
#ifndef TCGPROF_ENGINE_VEX_FLOATING_POINT_H
#define TCGPROF_ENGINE_VEX_FLOATING_POINT_H

#include "engine/vex/builder.h"

/* Follows each statement of the instruction at hand. */
void floating_point_watch(Builder *builder, const IRStmt *statement);

/* In place of the statements of an instruction that is FLOAT_FUSES. The superblock must end here.
 */
void floating_point_fuse(Builder *builder);

#endif
