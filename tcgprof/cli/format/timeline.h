/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The timeline of a whole run. Each process has one of its own, and here they are laid end to end,
 * in order of birth, as if no two had run at once. So it repeats, whichever did.
 */
#ifndef TCGPROF_FORMAT_TIMELINE_H
#define TCGPROF_FORMAT_TIMELINE_H

#include "format/profile.h"

#define TIMELINE_MOST_INTERVALS 32

typedef struct Timeline {
    /* "Gi", or "Ir" if no process is QEMU. One that has the other clock takes no time. */
    const char *clock;
    Count interval_length;
    Count duration;
    Count *offsets; /* where each process begins, by its number */
} Timeline;

/* Fails if a process of the profile has no timeline. */
Timeline *timeline_new(const Profile *profile, GError **error);
void timeline_free(Timeline *timeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timeline, timeline_free)

/* Where a position on a process's own timeline is on the run's. */
Count timeline_position(const Timeline *timeline, const Process *process, Count own_position);

static inline Count timeline_interval_at(const Timeline *timeline, Count position)
{
    return position - position % timeline->interval_length;
}

/* `length`, doubled until there are few enough intervals in `duration`. */
Count timeline_widen(Count length, Count duration);

/* Gives the profiles intervals of one length, so that they can be compared. */
void timelines_align(const GPtrArray *profiles);

#endif
