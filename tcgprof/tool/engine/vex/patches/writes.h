/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decides which writes to the program's registers are needed.
 *
 * QEMU handles guest faults in a signal handler and then resumes, so every register must be exact
 * wherever a fault can happen. VEX is told to keep all writes, and this pass drops those that
 * neither a later read nor a fault can see.
 */
#ifndef TCGPROF_ENGINE_VEX_PATCHES_WRITES_H
#define TCGPROF_ENGINE_VEX_PATCHES_WRITES_H

#include "engine/vex/ir.h"
#include "symbols/image.h"

/* Which accesses are known not to raise a fault that the program resumes from. */
typedef enum {
    TRUST_NOTHING,
    TRUST_QEMU, /* QEMU's own code: to its stack and its static data */
    TRUST_TCG,  /* generated code: to its stack and the guest CPU's state */
    TRUST_ALL,  /* QEMU in system mode, which checks guest addresses in software */
} FaultModel;

/*
 * Returns whether anything in the block can fault. With any trust, the code within `bounds` is read
 * to learn where the flags are no longer needed.
 */
Bool registers_drop_needless_writes(IRSB *block, FaultModel trust, Range bounds);

#endif
