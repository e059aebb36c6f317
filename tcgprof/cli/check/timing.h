/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `check --time`: running a benchmark natively on both builds, in turn and in random order. */
#ifndef TCGPROF_CHECK_TIMING_H
#define TCGPROF_CHECK_TIMING_H

#include "check/batch.h"
#include "check/result.h"

/*
 * Gives a result its times, or a note on why it has none, and judges them if its limit is of Time.
 * It goes on for about `seconds` at most, but always makes TIME_FEWEST_PAIRS. FALSE if interrupted.
 */
gboolean timing_add(Result *result, const Batch *batch, const Benchmark *benchmark, double seconds);

#endif
