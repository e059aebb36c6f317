/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * To die of the guest's signal, QEMU sends it to itself and waits in sigsuspend. Valgrind holds a
 * fault's signal back there for ever, but delivers it when it is unblocked the plain way.
 */
#ifndef TCGPROF_QEMU_DEATH_H
#define TCGPROF_QEMU_DEATH_H

#include "host/syscall.h"

void death_before_syscall(Syscall *call);

#endif
