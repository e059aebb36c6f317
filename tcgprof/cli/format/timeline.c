/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/timeline.h"

#include "base/error.h"
#include "base/foreach.h"

Count timeline_widen(Count length, Count duration)
{
    while (duration / length >= TIMELINE_MOST_INTERVALS) {
        length *= 2;
    }
    return length;
}

Timeline *timeline_new(const Profile *profile, GError **error)
{
    g_autoptr(Timeline) timeline = g_new0(Timeline, 1);
    gboolean has_gap = profile->has_separate_tables;

    FOREACH (const Process, process, profile->processes) {
        has_gap |= !process->clock && process->ending != ENDING_LOST;
        if (!timeline->clock || g_strcmp0(process->clock, "Gi") == 0) {
            timeline->clock = process->clock;
        }
    }
    if (has_gap || !timeline->clock) {
        fail(error, "%s has no timeline: record it %s", profile->path,
             profile->format ? "again, since an earlier tcgprof kept none" : "with tcgprof");
        return NULL;
    }
    timeline->offsets = g_new0(Count, profile->processes->len + 1);
    FOREACH (const Process, process, profile->processes) {
        timeline->offsets[process->number] = timeline->duration;
        if (process->clock == timeline->clock) {
            timeline->duration = count_sum(timeline->duration, process->duration);
            timeline->interval_length = MAX(timeline->interval_length, process->interval_length);
        }
    }
    timeline->interval_length = timeline_widen(
        MAX(timeline->interval_length, profile->shortest_interval), timeline->duration);
    return g_steal_pointer(&timeline);
}

void timeline_free(Timeline *timeline)
{
    g_free(timeline->offsets);
    g_free(timeline);
}

Count timeline_position(const Timeline *timeline, const Process *process, Count own_position)
{
    Count position = count_sum(timeline->offsets[process->number],
                               process->clock == timeline->clock ? own_position : 0);

    return MIN(position, timeline->duration);
}

void timelines_align(const GPtrArray *profiles)
{
    Count longest = 0;

    FOREACH (const Profile, profile, profiles) {
        g_autoptr(Timeline) timeline = timeline_new(profile, NULL);

        longest = MAX(longest, timeline ? timeline->interval_length : 0);
    }
    FOREACH (Profile, profile, profiles) {
        profile->shortest_interval = longest;
    }
}
