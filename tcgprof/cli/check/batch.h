/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running benchmarks, several at once, and measuring each run. */
#ifndef TCGPROF_CHECK_BATCH_H
#define TCGPROF_CHECK_BATCH_H

#include "check/measurement.h"
#include "check/suite.h"
#include "run/collect.h"

/*
 * Called once a benchmark's measurements are in the set, while its runs can still be saved. A run
 * is NULL if it did not start or was not wanted. Of two sizes, it is the larger's.
 */
typedef void (*BatchFunc)(const Benchmark *benchmark, const Run *run, const Run *against,
                          gpointer data);

typedef struct Batch {
    const GPtrArray *benchmarks;
    const char *places[2]; /* of --qemu-dir and --against, for foreign programs; or NULL */
    GHashTable *emulators; /* from emulators_find() */
    GHashTable *against;   /* likewise, for a second run of each row that has a target; or NULL */
    MeasurementSet *baseline; /* each row is counted in the way that it was there; or NULL */
    RunSpec spec;             /* what all the runs share: all but argv and output */
    guint jobs;
    BatchFunc finished;
    gpointer data;
} Batch;

/*
 * Adds a measurement of every run to `results`; that of a run that went wrong has a RUN_FAILURE.
 * FALSE if a signal interrupted it. No process is left either way.
 */
gboolean batch_run(const Batch *batch, MeasurementSet *results);

/* The command of a row that has a target, at its larger size, for a run without the tool. */
char **batch_native_command(const Batch *batch, const Benchmark *benchmark, gboolean is_against);

#endif
