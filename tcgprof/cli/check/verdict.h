/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Judging one benchmark: is it over its limit, what moved, and can the two runs be compared? */
#ifndef TCGPROF_CHECK_VERDICT_H
#define TCGPROF_CHECK_VERDICT_H

#include "check/measurement.h"
#include "check/result.h"

/* `old` is NULL for a benchmark that has nothing to be compared with. */
Result *verdict_judge(const Measurement *old, const Measurement *new, const Limit *limit);

/* For a row of the baseline that the suite lacks. */
Result *verdict_missing(const Measurement *old);

#endif
