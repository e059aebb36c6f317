/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/perfetto.h"

#include <jansson.h>

#include "base/foreach.h"
#include "query/group.h"
#include "report/lanes.h"

/* The format draws a track for each thread of a process. These are the ids that we give those. */
enum {
    TRACE_PID = 1,
    TRACK_INTERVALS = 1,
    TRACK_MARKS,
    TRACK_CONSOLE,
    TRACK_FIRST_LANE
};

static json_t *microseconds(Count instructions)
{
    return json_real((double)instructions / 1000);
}

/* Takes `more` over. */
static void add_event(json_t *events, const char *type, const char *name, guint track, Count start,
                      json_t *more)
{
    json_t *event = json_pack("{ss ss si si so}", "ph", type, "name", name, "pid", TRACE_PID, "tid",
                              (int)track, "ts", microseconds(start));

    json_object_update_new(event, more);
    json_array_append_new(events, event);
}

static void name_track(json_t *events, guint track, const char *name)
{
    add_event(events, "M", "thread_name", track, 0, json_pack("{s{ss}}", "args", "name", name));
    add_event(events, "M", "thread_sort_index", track, 0,
              json_pack("{s{si}}", "args", "sort_index", (int)track));
}

static void add_interval(json_t *events, const Profile *profile, const Group *group)
{
    json_t *args = json_pack("{ss ss}", "interval", group->name, "first cause", group->where);
    json_t *phases = json_object();

    for (guint event = 0; event < profile->n_events; event++) {
        json_object_set_new(args, profile->events[event],
                            json_integer((json_int_t)group->cost[event]));
    }
    for (Phase phase = 0; profile->has_phases && group->split && phase < PHASE_COUNT; phase++) {
        json_object_set_new(phases, phase_names[phase],
                            json_integer((json_int_t)group->split->phases[phase]));
    }
    if (json_object_size(phases) == 0) {
        json_object_set_new(phases, "all", json_integer((json_int_t)group->cost[0]));
    }
    add_event(events, "X", group->function ? group->function->name : group->name, TRACK_INTERVALS,
              group->start,
              json_pack("{so so}", "dur", microseconds(group->end - group->start), "args", args));
    add_event(events, "C", "Ir of the interval", TRACK_INTERVALS, group->start,
              json_pack("{so}", "args", phases));
}

static void add_lane(json_t *events, const Lane *lane, guint track)
{
    g_autofree char *name = g_strconcat(lane->key, " ", lane->name, NULL);

    name_track(events, track, name);
    FOREACH_ITEM (const Span, span, lane->spans) {
        add_event(events, "X", span->name, track, span->start,
                  json_pack("{so s{sI sI}}", "dur", microseconds(span->end - span->start), "args",
                            "Ir", (json_int_t)span->ir, "Gi", (json_int_t)span->gi));
    }
}

gboolean perfetto_write(const Profile *profile, FILE *out, GError **error)
{
    g_autoptr(Grouping) intervals =
        grouping_new(profile, key_named("interval"), GROUP_EXACT, error);

    if (!intervals) {
        return FALSE;
    }

    const Timeline *timeline = intervals->state;
    g_autoptr(GPtrArray) lanes = lanes_new(profile, timeline);
    json_t *events = json_array();
    json_auto_t *trace = json_pack("{ss s{ss} so}", "displayTimeUnit", "ns", "otherData",
                                   "one nanosecond is one", timeline->clock, "traceEvents", events);

    add_event(events, "M", "process_name", 0, 0,
              json_pack("{s{ss}}", "args", "name", profile->command));
    name_track(events, TRACK_INTERVALS, "intervals");
    name_track(events, TRACK_MARKS, "marks");
    name_track(events, TRACK_CONSOLE, "console");
    grouping_order(intervals);
    FOREACH (const Group, group, intervals->groups) {
        add_interval(events, profile, group);
    }
    FOREACH_ITEM (const Moment, moment, profile->moments) {
        add_event(events, "i", moment->text, moment->is_mark ? TRACK_MARKS : TRACK_CONSOLE,
                  timeline_position(timeline, moment->process, moment->position),
                  json_pack("{ss}", "s", "t"));
    }
    for (guint i = 0; i < lanes->len; i++) {
        add_lane(events, lanes->pdata[i], TRACK_FIRST_LANE + i);
    }
    json_dumpf(trace, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    return TRUE;
}
