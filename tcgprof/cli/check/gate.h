/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One check from start to end: read the suite and the baseline, run the benchmarks or combine the
 * shards' results, judge them, and keep the profiles that explain a regression.
 */
#ifndef TCGPROF_CHECK_GATE_H
#define TCGPROF_CHECK_GATE_H

#include "check/batch.h"
#include "check/result.h"

typedef struct GateSpec {
    const char *suite; /* or NULL, with a command */
    char *const *command;
    const char *baseline; /* these three may be NULL */
    const char *against;
    const char *qemu_dir;
    const char *keep_folder;
    gboolean is_update; /* the baseline need not exist, and no profile is kept */
    char **shard_files; /* results to judge instead of running anything, or NULL */
    Limit limit;
    Subset subset;
    guint jobs;
    double timing_seconds; /* for each row; 0 to time nothing */
    RunSpec run;           /* the environment, the tool's options and the timeout */
} GateSpec;

typedef struct Gate {
    const GateSpec *spec;
    Suite *suite;
    GPtrArray *chosen; /* Benchmark */
    MeasurementSet *baseline;
    MeasurementSet *results;
    guint n_finished;
    Check check;
} Gate;

/* Fails before anything runs if a file or a QEMU is wrong, or later if it is interrupted. */
Gate *gate_run(const GateSpec *spec, GError **error);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)

/* Moves the results, none of them failed, into the baseline's file. */
gboolean gate_update(Gate *gate, GError **error);

#endif
