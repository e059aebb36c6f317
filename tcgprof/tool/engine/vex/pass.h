/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR pass that adds all counting to a superblock. */
#ifndef TCGPROF_ENGINE_VEX_PASS_H
#define TCGPROF_ENGINE_VEX_PASS_H

#include "count/origin.h"
#include "engine/vex/ir.h"

/*
 * Ends the superblock where it runs into another function, and takes Valgrind's check for changed
 * code out of a known TB. Every register must still be exact at every instruction.
 */
void pass_trim(IRSB *block, const Origin *origin);

/* `key` is the address that the program asked for, which differs if Valgrind redirected it. */
IRSB *pass_instrument(IRSB *in, const Origin *origin, Addr key, Bool can_fault);

#endif
