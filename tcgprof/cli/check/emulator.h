/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the QEMU that runs each target of a suite. */
#ifndef TCGPROF_CHECK_EMULATOR_H
#define TCGPROF_CHECK_EMULATOR_H

#include "check/suite.h"

/*
 * Maps each target of `benchmarks` to the absolute path of its QEMU. `place` is a folder, or one
 * binary of any name, or NULL for PATH. The table borrows its keys from the benchmarks.
 */
GHashTable *emulators_find(const GPtrArray *benchmarks, const char *place, GError **error);

#endif
