/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The few instructions before which C code must run. Each begins a superblock, so that every count
 * is exact there.
 */
#ifndef TCGPROF_COUNT_HOOK_H
#define TCGPROF_COUNT_HOOK_H

#include "count/origin.h"

Bool hook_precedes(const Origin *origin, const Insn *insn);

/* The running thread is at such an instruction, and its registers are where Valgrind keeps them. */
void hook_run(Addr address);

#endif
