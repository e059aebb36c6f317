/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * VEX changes some registers before the access that can fault: the stack pointer in a push, or the
 * count in a rep. A handler would see the change, and resuming would make it a second time.
 */
#ifndef TCGPROF_ENGINE_VEX_FAULTS_H
#define TCGPROF_ENGINE_VEX_FAULTS_H

#include "engine/vex/ir.h"

/* Moves each write of a register after the accesses of its instruction. */
void faults_make_exact(IRSB *block);

#endif
