/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The IR that follows control into another function. Where a site's cache or the shadow stack
 * answers, it does by itself what count/transfer.c would.
 */
#ifndef TCGPROF_ENGINE_VEX_CALLS_H
#define TCGPROF_ENGINE_VEX_CALLS_H

#include "engine/vex/builder.h"

/* Each is for the exit at the end of a superblock, once that is counted. */
void calls_call(Builder *builder, const Exit *exit, IRExpr *target);
void calls_jump(Builder *builder, const Exit *exit, IRExpr *target);
void calls_return(Builder *builder, IRExpr *target);

/* At the start of generated code that may follow another guest function's. */
void calls_switch_guest(Builder *builder);

#endif
