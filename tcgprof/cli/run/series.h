/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Running one command many times, and measuring each run in one way. */
#ifndef TCGPROF_RUN_SERIES_H
#define TCGPROF_RUN_SERIES_H

#include "run/collect.h"

typedef enum Meter {
    METER_TCGPROF,
    METER_CALLGRIND,
    METER_CLOCK, /* a native run's times */
    METER_PERF,  /* a native run's instructions, from `perf stat` */
} Meter;

typedef struct Sample {
    Count count; /* of the event, or of perf's instructions */
    RunResult result;
    guint output_digest;
} Sample;

typedef struct Series {
    GArray *samples; /* Sample, in the order in which the runs ended */
    /* Profile, under METER_TCGPROF: the first run's, then some of those that differ from it. */
    GPtrArray *profiles;
} Series;

/*
 * Makes `n_runs` runs of `spec`, `n_jobs` at a time, each with its own TMPDIR and no input.
 * If a run does not end with status 0, this fails and sets `command_failed`.
 */
Series *series_run(const RunSpec *spec, Meter meter, const char *event, guint n_runs, guint n_jobs,
                   gboolean *command_failed, GError **error);
void series_free(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

#endif
