/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Valgrind's gdbserver under `tcgprof record`. It makes three files for each process, and dies if
 * it cannot. Their names come from the program's environment, which is not that of the user's vgdb.
 */
#ifndef TCGPROF_VALGRIND_VGDB_H
#define TCGPROF_VALGRIND_VGDB_H

#include "base/support.h"

/* Switches the gdbserver off unless this process `is_wanted`, and its files can be made. */
void vgdb_start(Bool is_wanted);

/* Removes the gdbserver's files while they can be reached, and switches it off. */
void vgdb_stop(void);

/* A forked child gets none. Call the first in the child's atfork hook, and the second after it. */
void vgdb_forked_child(void);
void vgdb_after_syscall(void);

#endif
