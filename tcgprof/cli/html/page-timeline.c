/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run's timeline, in Ir: its intervals, lanes, marks and console lines. */
#include "html/page-parts.h"

#include "report/lanes.h"

static json_t *intervals_to_json(const Profile *profile, const Grouping *intervals)
{
    json_t *all = json_array();

    FOREACH (const Group, group, intervals->groups) {
        json_t *phases = json_object();

        for (Phase phase = 0; profile->has_phases && group->split && phase < PHASE_COUNT; phase++) {
            json_object_set_new(phases, phase_names[phase],
                                json_count(group->split->phases[phase]));
        }
        json_array_append_new(all,
                              json_pack("{ss so so so so}", "name", group->name, "start",
                                        json_count(group->start), "end", json_count(group->end),
                                        "cost", json_count(group->cost[0]), "phases", phases));
    }
    return all;
}

static json_t *lanes_to_json(const Profile *profile, const Timeline *timeline)
{
    g_autoptr(GPtrArray) lanes = lanes_new(profile, timeline);
    json_t *all = json_array();

    FOREACH (const Lane, lane, lanes) {
        json_t *spans = json_array();

        FOREACH_ITEM (const Span, span, lane->spans) {
            json_array_append_new(spans,
                                  json_pack("{ss so so so}", "name", span->name, "start",
                                            json_count(span->start), "end", json_count(span->end),
                                            "cost", json_count(span->ir)));
        }
        json_array_append_new(all, json_pack("{ss ss so so}", "key", lane->key, "name", lane->name,
                                             "cost", json_count(lane->ir), "spans", spans));
    }
    return all;
}

static json_t *moments_to_json(const Profile *profile, const Timeline *timeline)
{
    json_t *all = json_array();

    FOREACH_ITEM (const Moment, moment, profile->moments) {
        Count position = timeline_position(timeline, moment->process, moment->position);

        json_array_append_new(all, json_pack("{so sb ss}", "position", json_count(position),
                                             "isMark", moment->is_mark, "text", moment->text));
    }
    return all;
}

json_t *page_timeline(const Subject *subject)
{
    const Profile *profile = subject->profiles[0];
    g_autoptr(Grouping) intervals =
        subject->n_profiles == 1 ? grouping_new(profile, key_named("interval"), GROUP_EXACT, NULL)
                                 : NULL;

    if (!intervals || intervals->groups->len < 2) {
        return json_null();
    }

    const Timeline *timeline = intervals->state;

    grouping_order(intervals);
    return json_pack(
        "{ss so so so so}", "clock", timeline->clock, "duration", json_count(timeline->duration),
        "intervals", intervals_to_json(profile, intervals), "lanes",
        lanes_to_json(profile, timeline), "moments", moments_to_json(profile, timeline));
}
