/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The VEX engine: the pass that adds all counting to a superblock of IR. */
#ifndef TCGPROF_ENGINE_VEX_PASS_H
#define TCGPROF_ENGINE_VEX_PASS_H

#include "count/origin.h"
#include "engine/vex/ir.h"

/* Tells VEX to leave superblocks as the pass needs them. */
void pass_configure(void);

/* An empty copy of the superblock, with what comes before its first instruction, whose index is
 * set. */
IRSB *pass_copy_preamble(const IRSB *in, const Origin *origin, Int *first);

/* `key` is the address that the program asked for, which differs if Valgrind redirected it. */
IRSB *pass_instrument(IRSB *in, const Origin *origin, Addr key);

#endif
