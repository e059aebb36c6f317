/* Finding the QEMU that runs each target of a suite. */
#ifndef TCGPROF_RUN_EMULATOR_H
#define TCGPROF_RUN_EMULATOR_H

#include "run/suite.h"

/*
 * Maps each target of `benchmarks` to the absolute path of its QEMU. `place` is a folder, or one
 * binary of any name, or NULL for PATH. The table borrows its keys from the benchmarks.
 */
GHashTable *emulators_find(const GPtrArray *benchmarks, const char *place, GError **error);

#endif
