/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One picture of a running program: its phases and its costliest functions. */
#ifndef TCGPROF_REPORT_LIVE_H
#define TCGPROF_REPORT_LIVE_H

#include <stdio.h>

#include "query/group.h"

typedef struct LiveView {
    const char *command;
    const char *state; /* such as "running" */
    const char *keys;  /* a line of help, or NULL */
    Profile *earlier;  /* the last two snapshots; NULL until there have been that many */
    Profile *latest;
    double earlier_seconds; /* when they were taken */
    double latest_seconds;
    const Key *by;
    gboolean is_whole_run; /* and not only the time between the two */
} LiveView;

/* Writes at most `n_lines` lines. */
void live_write(const LiveView *view, guint n_lines, FILE *out);

#endif
