/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Naming what made a benchmark costlier. */
#ifndef TCGPROF_CHECK_CAUSES_H
#define TCGPROF_CHECK_CAUSES_H

#include "check/measurement.h"
#include "check/result.h"

/* Adds to `result` the helpers, functions, causes and phases that hold a fair part of `rise`. */
void causes_find(Result *result, const Measurement *old, const Measurement *new, const Limit *limit,
                 Count rise);

#endif
