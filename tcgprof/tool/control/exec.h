/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Foresees that an execve will fail. Valgrind cannot recover from one that fails in the kernel. */
#ifndef TCGPROF_CONTROL_EXEC_H
#define TCGPROF_CONTROL_EXEC_H

#include "host/syscall.h"

/* The -errno that this execve or execveat is sure to give, or 0. */
Long exec_certain_error(const Syscall *call);

/* Makes the paths in the tool's options absolute, as the next program may start elsewhere. */
void exec_anchor_paths(void);

#endif
