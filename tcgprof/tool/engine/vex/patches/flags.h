/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The condition flags. VEX keeps them as the last operation and its operands, which takes three or
 * four writes for each instruction that sets them, and a call wherever its own short cuts give out.
 */
#ifndef TCGPROF_ENGINE_VEX_PATCHES_FLAGS_H
#define TCGPROF_ENGINE_VEX_PATCHES_FLAGS_H

#include "engine/vex/ir.h"
#include "host/registers.h"
#include "symbols/image.h"

enum {
    HOST_FLAGS = HOST_REGISTER(CC_OP),
    HOST_FLAGS_BYTES = HOST_REGISTER(CC_NDEP) + sizeof(ULong) - HOST_FLAGS,
};

/*
 * Whether the code from `address` on surely sets the flags before it reads them. It looks only
 * within `bounds`, and relies on the convention that no flag outlives a call or a return.
 */
Bool flags_dead_at(Addr address, Range bounds);

/* Appends IR that does the work of a statement that calls a flag helper. False if it cannot. */
Bool flags_inline(IRSB *out, const IRStmt *statement);

#endif
