/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * How much of a cost is the later passes of a host rep, which perf would count once. The profile
 * has that only for each function as a whole, so for any other cost these give what it must be at
 * least.
 */
#ifndef TCGPROF_FORMAT_REPEATS_H
#define TCGPROF_FORMAT_REPEATS_H

#include "format/profile.h"

#define REPEATS_NOTABLE_PERCENT_OF_RUN 1
#define REPEATS_CURE "record with --count-rep=once to count each rep once, as perf does"

/* Sets each function's repeated_inclusive_ir, once the functions have their sums. */
void repeats_find(Profile *profile);

/*
 * The percentage of `ir`, a part of the function's self or inclusive cost; or 0 if that is too
 * little of it, or of the run, to mention.
 */
guint repeats_percent(const Profile *profile, const Function *function, Count ir,
                      gboolean is_inclusive);

#endif
