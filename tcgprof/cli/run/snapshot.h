/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Asking a run that was started with `vgdb` for its counts so far. The request is a Run too, so it
 * can be waited for beside the program. It never interrupts a system call, which could move the
 * counts, so a program that is blocked answers only when it runs again.
 */
#ifndef TCGPROF_RUN_SNAPSHOT_H
#define TCGPROF_RUN_SNAPSHOT_H

#include "run/collect.h"

/* `spec` is the one that started `run`. */
Run *snapshot_request(const Run *run, const RunSpec *spec, GError **error);

/* What a finished request fetched. NULL while Valgrind is still starting, or has ended. */
Profile *snapshot_read(const Run *run);

#endif
