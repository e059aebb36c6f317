/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A run's system calls, TLB misses and other causes, kept in its measurement. The entry RUN_CAUSES
 * lists the kinds that the run could tell. Each label that cost enough is a RUN_CAUSE entry,
 * "cause KIND LABEL", with a Tally.
 */
#ifndef TCGPROF_CHECK_CELLS_H
#define TCGPROF_CHECK_CELLS_H

#include "check/measurement.h"

/* Keeps what `profile` has beyond `smaller`, which may be NULL. The total must be there already. */
void cells_add(Measurement *measurement, const Profile *profile, const Profile *smaller);

/* Appends a Cause, with a borrowed name, for each cell whose Ir surely rose by `least` or more. */
void cells_find_rises(GArray *rises, const Measurement *old, const Measurement *new,
                      const Limit *limit, Count least);

#endif
