/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Numbered jobs, each of them one run, started in order and several at a time. */
#ifndef TCGPROF_RUN_POOL_H
#define TCGPROF_RUN_POOL_H

#include "run/run.h"

typedef struct Pool {
    guint n_jobs;
    guint n_at_once;
    gpointer data; /* for the three functions */

    /* NULL, with an error, if the job cannot start. */
    Run *(*start)(gpointer data, guint job, GError **error);

    /* Takes over the finished `run`, or else `error` says why there is none. FALSE stops all. */
    gboolean (*finish)(gpointer data, guint job, Run *run, const GError *error);

    /* Calls progress_show(). `job` is the oldest that is running. */
    void (*show)(gpointer data, guint job);
} Pool;

/* FALSE if `finish` or a caught signal stopped it. Nothing is left running either way. */
gboolean pool_run(const Pool *pool);

#endif
