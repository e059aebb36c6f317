/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The costliest call stacks of a run, kept in its measurement, so that a baseline is enough to
 * follow a rise down the call tree. Each is a RUN_STACK entry, "stack PHASE;FUNCTION;CALLEE", with
 * a Tally of what it cost within that phase.
 */
#ifndef TCGPROF_CHECK_OUTLINE_H
#define TCGPROF_CHECK_OUTLINE_H

#include "check/measurement.h"

/* Keeps what `profile` has beyond `smaller`, which may be NULL. The total must be there already. */
void outline_add(Measurement *measurement, Profile *profile, Profile *smaller);

/* A stack is kept if it costs more than this times its depth. */
Count outline_threshold(const Measurement *measurement);

/* A profile with only those stacks, and only Ir. It has no contexts if the measurement has none. */
Profile *outline_to_profile(const Measurement *measurement);

#endif
