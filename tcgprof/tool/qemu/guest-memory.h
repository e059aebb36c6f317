/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells the mappings that a user-mode QEMU makes for its guest from those that it makes for itself,
 * so that the two can lie apart. It needs no symbols.
 */
#ifndef TCGPROF_QEMU_GUEST_MEMORY_H
#define TCGPROF_QEMU_GUEST_MEMORY_H

#include "host/syscall.h"
#include "symbols/place.h"

/* `caller` called the function of libc's that makes the system call. It can be NULL. */
void guest_memory_before_syscall(const Syscall *call, const Function *caller);

#endif
