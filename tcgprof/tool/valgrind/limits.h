/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The limits on descriptors and on the stack. The core keeps the program's to itself, as it needs
 * more than they allow. It refuses to lower the hard limit on descriptors, and an execve forgets
 * both.
 */
#ifndef TCGPROF_VALGRIND_LIMITS_H
#define TCGPROF_VALGRIND_LIMITS_H

#include "base/options.h"

void limits_start(void);

/* As prlimit() for RLIMIT_NOFILE. Either pointer can be NULL. */
Long limits_on_descriptors(const struct vki_rlimit *wanted, struct vki_rlimit *old);

/* An execve is past returning. `inherited` is NULL if the next program runs without the tool. */
void limits_before_exec(Inherited *inherited);

#endif
