/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The costliest call stacks of a run, kept in its measurement, so that a baseline is enough to
 * follow a rise down the call tree. Each is an ENTRY_STACK, "PHASE;FUNCTION;CALLEE", with
 * what it cost within that phase.
 */
#ifndef TCGPROF_CHECK_OUTLINE_H
#define TCGPROF_CHECK_OUTLINE_H

#include "check/measurement.h"

/* Keeps what `profile` has beyond `smaller`, which may be NULL. The total must be there already. */
void outline_add(Measurement *measurement, Profile *profile, Profile *smaller);

/* A stack is kept if it costs more than this times its depth. */
Count outline_threshold(const Measurement *measurement);

/*
 * The run's profile as --max-contexts would cut it down: with only those stacks, each of which also
 * has the cost of the callees that were left out. It has only Ir, and no files.
 */
Profile *outline_to_profile(const Measurement *measurement);

#endif
