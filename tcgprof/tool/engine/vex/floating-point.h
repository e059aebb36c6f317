/* SPDX-License-Identifier: GPL-2.0-or-later */
/* VEX lacks some modes of floating point, and all its flags. This warns if that may matter. */
#ifndef TCGPROF_ENGINE_VEX_FLOATING_POINT_H
#define TCGPROF_ENGINE_VEX_FLOATING_POINT_H

#include "engine/vex/builder.h"

/* Follows each statement of the instruction at hand. */
void floating_point_watch(Builder *builder, const IRStmt *statement);

#endif
