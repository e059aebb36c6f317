/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The jumps within functions, for a listing of their instructions. */
#ifndef TCGPROF_LISTING_JUMPS_H
#define TCGPROF_LISTING_JUMPS_H

#include "format/profile.h"

/* An array of Jump, by address and then by target, with one for each such pair. */
GArray *jumps_of(const Profile *profile, const GPtrArray *functions);

#endif
