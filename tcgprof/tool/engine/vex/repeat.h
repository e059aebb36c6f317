/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The IR that repeat/ needs: for instructions that read the world, and at the end of a quantum. */
#ifndef TCGPROF_ENGINE_VEX_REPEAT_H
#define TCGPROF_ENGINE_VEX_REPEAT_H

#include "engine/vex/ir.h"

/* The last pass over a superblock. `starts_tb`: the superblock is the beginning of one of QEMU's
 * TBs. */
IRSB *repeat_instrument(IRSB *block, Addr address, Bool starts_tb);

#endif
