/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Measurements as a CSV file, in the format of docs/baseline-format.md. A baseline is pruned. The
 * results that a shard saves are not, and can also hold failures and the runs of --against.
 */
#ifndef TCGPROF_CHECK_BASELINE_H
#define TCGPROF_CHECK_BASELINE_H

#include "check/measurement.h"
#include "check/suite.h"

#define BASELINE_FORMAT 2

/* Adds a file's measurements to `set`, which must not have any of them yet. */
gboolean baseline_read(const char *path, MeasurementSet *set, GError **error);

/* Replaces `path` atomically. With `shares_setup`, a setup row that all have is written once. */
gboolean baseline_write(const char *path, MeasurementSet *set, gboolean shares_setup,
                        GError **error);

/*
 * Moves the measurements of `fresh`, none of them failed, into the baseline at `path`, which need
 * not exist. With `whole`, rows that this suite no longer has are dropped; otherwise all are kept.
 */
gboolean baseline_update(const char *path, MeasurementSet *fresh, const Suite *whole,
                         GError **error);

#endif
