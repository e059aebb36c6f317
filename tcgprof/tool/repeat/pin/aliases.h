/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * --alias=SHOWN=REAL: the program sees a file or folder under a path that does not depend on where
 * it lies. The length of a path moves the counts, since libc and QEMU walk it.
 *
 * Each folder above SHOWN stands for the one as far above REAL, so ".." works in text too. The
 * aliases must differ in their first folder.
 */
#ifndef TCGPROF_REPEAT_PIN_ALIASES_H
#define TCGPROF_REPEAT_PIN_ALIASES_H

#include "host/syscall.h"

/* The path that the program sees for a real one. It is `real` itself if no alias applies. */
const HChar *aliases_show(const HChar *real);

/* As in SyscallHooks. */
Bool aliases_before_syscall(Syscall *call);

#endif
