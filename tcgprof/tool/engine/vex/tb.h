/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR and charges that only QEMU's generated code needs. */
#ifndef TCGPROF_ENGINE_VEX_TB_H
#define TCGPROF_ENGINE_VEX_TB_H

#include "engine/vex/builder.h"

void tb_at_start(Builder *builder);

/* Counts the guest instructions that begin at the host instruction at hand. */
void tb_at_instruction(Builder *builder);
void tb_at_exit(Builder *builder, const IRStmt *exit);

/* Takes the place of calls_at_end(). */
void tb_at_end(Builder *builder);

#endif
