/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Filling a Measurement from the profiles of its runs. */
#ifndef TCGPROF_CHECK_INTAKE_H
#define TCGPROF_CHECK_INTAKE_H

#include "check/measurement.h"

/* Takes the totals, the phases, every helper, function and cause, the setup and the noise. */
void intake_add(Measurement *measurement, const Profile *profile);

/* Takes away the counts of a smaller run. None goes below zero: see ENTRY_FALL. */
void intake_subtract(Measurement *measurement, const Profile *smaller);

#endif
