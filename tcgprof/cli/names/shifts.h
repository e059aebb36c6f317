/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * An edit moves every line below it. The old source is usually gone, so the shifts are worked out
 * from the two profiles: a line that only moved still has its cost, and so have its neighbours.
 */
#ifndef TCGPROF_NAMES_SHIFTS_H
#define TCGPROF_NAMES_SHIFTS_H

#include "format/profile.h"

typedef struct LineShifts LineShifts;

/* Both were read with READ_SITES, or else no line has shifted. It must not outlive `old`. */
LineShifts *line_shifts_new(const Profile *old, const Profile *new);
void line_shifts_free(LineShifts *shifts);

/* The number in the new build of a line of the old; or 0 if it was removed. */
guint64 line_shifts_find(const LineShifts *shifts, const char *path, guint64 number);

#endif
