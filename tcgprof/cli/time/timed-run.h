/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * --time: after the counted run, the command runs natively under perf, once or twice. Each run
 * gets the same input, and the counted run's output is captured, to be compared.
 */
#ifndef TCGPROF_TIME_TIMED_RUN_H
#define TCGPROF_TIME_TIMED_RUN_H

#include "run/run.h"

typedef struct TimedRun TimedRun;

/* Fails if perf cannot sample here, or `spec` cannot run without the tool. It changes `spec`. */
TimedRun *timed_run_new(RunSpec *spec, GError **error);
void timed_run_free(TimedRun *timed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TimedRun, timed_run_free)

/* `counted` is the finished run of `spec`, and `profile` is its own, with sites and stacks. */
gboolean timed_run_add(TimedRun *timed, const Run *counted, Profile *profile, GError **error);

#endif
