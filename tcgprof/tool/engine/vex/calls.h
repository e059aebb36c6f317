/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR for calls, returns and jumps between functions. Its fast paths call nothing. */
#ifndef TCGPROF_ENGINE_VEX_CALLS_H
#define TCGPROF_ENGINE_VEX_CALLS_H

#include "engine/vex/builder.h"

/* Before a side exit that is a branch. */
void calls_at_exit(Builder *builder, const IRStmt *exit);

/* At the end of the superblock, whose `next` and `jumpkind` are set. */
void calls_at_end(Builder *builder);

/* For a jump that is a call, because the return address was pushed by hand. */
void calls_at_pushed_call(Builder *builder);

#endif
