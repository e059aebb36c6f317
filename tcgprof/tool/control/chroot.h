/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A program that changes its root, by chroot or pivot_root. valgrind/root.h keeps the way out. */
#ifndef TCGPROF_CONTROL_CHROOT_H
#define TCGPROF_CONTROL_CHROOT_H

#include "host/syscall.h"

/* As in SyscallHooks. */
Bool chroot_before_syscall(Syscall *call);
void chroot_after_syscall(const Syscall *call);

/* After options_hand_down(). */
void chroot_hand_down(void);

#endif
