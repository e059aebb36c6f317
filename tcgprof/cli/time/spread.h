/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A native run tells how long each function took, but not for whom. So a function's time is
 * divided among its stacks as its Ir is, and the calls, phases and programs follow from those.
 */
#ifndef TCGPROF_TIME_SPREAD_H
#define TCGPROF_TIME_SPREAD_H

#include "format/profile.h"

/* The sites have the event already. */
void spread_event(Profile *profile, guint event, Count n_samples);

#endif
