/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Feeds the model of the caches. */
#ifndef TCGPROF_ENGINE_VEX_CACHE_H
#define TCGPROF_ENGINE_VEX_CACHE_H

#include "engine/vex/builder.h"

void cache_start_block(void);
void cache_fetch(Builder *builder);

/* Notes a statement's accesses. They are simulated when the instruction ends or may be left. */
void cache_note(Builder *builder, const IRStmt *statement);
void cache_flush(Builder *builder);

#endif
