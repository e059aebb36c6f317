/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading amd64 instructions. */
#ifndef TCGPROF_HOST_INSN_H
#define TCGPROF_HOST_INSN_H

#include "base/support.h"

enum {
    HOST_JUMP_BYTES = 5,
    LEA_BYTES = 7
};

Bool has_bytes(Addr address, const HChar *bytes);

/* Where the displacement that ends at `end` points. */
Addr displaced(Addr end);

/* Whether an instruction that Valgrind does not decode is one that is meant to trap. */
Bool host_is_deliberate_trap(Addr instruction);

/* The target of a direct jump, or of a direct call; 0 for any other instruction. */
Addr host_jump_target(Addr instruction, UInt length);
Addr host_call_target(Addr instruction, UInt length);

Bool host_is_conditional_jump(Addr instruction);
Bool host_is_register_jump(Addr instruction, UInt length);

#endif
