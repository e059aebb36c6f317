/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Where the program's flags are dead, so that the engine's own code may change them, and be
 * shorter. That is known only in QEMU's executable and its generated code, which keep to the C ABI.
 */
#ifndef TCGPROF_ENGINE_DIRECT_FLAGS_H
#define TCGPROF_ENGINE_DIRECT_FLAGS_H

#include "count/plan.h"

/* `by_transfer`: the exit is by a branch, jump, call or return, and not in mid-code. */
Bool flags_are_dead(const Exit *exit, Bool by_transfer);

#endif
