/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/lanes.h"

#include "base/foreach.h"
#include "base/text.h"
#include "query/group.h"
#include "query/join.h"

#define MOST_LANES_OF_KEY 16

static void lane_free(gpointer data)
{
    g_array_unref(((Lane *)data)->spans);
    g_free(data);
}

static Lane *lane_for(GPtrArray *lanes, const char *key, const char *name)
{
    Lane lane = {key, g_intern_string(name), 0, NULL};

    FOREACH (Lane, known, lanes) {
        if (known->key == key && known->name == lane.name) {
            return known;
        }
    }
    lane.spans = g_array_new(FALSE, FALSE, sizeof(Span));
    g_ptr_array_add(lanes, g_memdup2(&lane, sizeof lane));
    return lanes->pdata[lanes->len - 1];
}

static void add_span(Lane *lane, const Profile *profile, const Group *group, Span span)
{
    int gi = profile_event(profile, "Gi");
    Span *last = lane->spans->len ? &g_array_index(lane->spans, Span, lane->spans->len - 1) : NULL;

    if (!last || last->start != span.start || last->end != span.end) {
        g_array_append_val(lane->spans, span);
        last = &g_array_index(lane->spans, Span, lane->spans->len - 1);
    }
    last->ir = count_sum(last->ir, group->cost[0]);
    last->gi = count_sum(last->gi, gi < 0 ? 0 : group->cost[gi]);
    lane->ir = count_sum(lane->ir, group->cost[0]);
}

/* The costliest names get lanes, in the key's own order, and the rest share one. */
static void add_lanes(GPtrArray *lanes, const Profile *profile, const Timeline *timeline,
                      const Key *by)
{
    const Key *joined = key_join((const Key *[]){key_named("interval"), by, NULL});
    g_autoptr(Grouping) all = grouping_new(profile, by, GROUP_EXACT, NULL);
    g_autoptr(Grouping) spans = all ? grouping_new(profile, joined, GROUP_EXACT, NULL) : NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    if (!spans) {
        return;
    }
    for (guint i = 0; i < all->groups->len && g_hash_table_size(names) < MOST_LANES_OF_KEY; i++) {
        g_hash_table_add(names, (gpointer)((const Group *)all->groups->pdata[i])->name);
    }
    grouping_order(all);
    grouping_order(spans);
    FOREACH (const Group, group, all->groups) {
        if (g_hash_table_contains(names, group->name)) {
            lane_for(lanes, by->name, group->name);
        }
    }
    FOREACH (const Group, group, spans->groups) {
        const char *name =
            g_hash_table_contains(names, group->values[1]) ? group->values[1] : "(others)";
        Count end = MIN(count_sum(group->start, timeline->interval_length), timeline->duration);

        add_span(lane_for(lanes, by->name, name), profile, group,
                 (Span){group->start, end, .name = g_intern_string(group->values[0])});
    }
}

static int compare_processes(gconstpointer a, gconstpointer b)
{
    return count_order((*(Group *const *)a)->process->number,
                       (*(Group *const *)b)->process->number);
}

/* Each process is one span, in the lane of its program. */
static void add_programs(GPtrArray *lanes, const Profile *profile, const Timeline *timeline)
{
    g_autoptr(Grouping) processes = grouping_new(profile, key_named("process"), GROUP_EXACT, NULL);

    if (!processes) {
        return;
    }
    g_ptr_array_sort(processes->groups, compare_processes);
    FOREACH (const Group, group, processes->groups) {
        const Process *process = group->process;
        Span span = {timeline_position(timeline, process, 0),
                     timeline_position(timeline, process, process->duration),
                     .name = g_intern_string(group->name)};

        add_span(lane_for(lanes, key_named("program")->name, text_basename(process->program)),
                 profile, group, span);
    }
}

GPtrArray *lanes_new(const Profile *profile, const Timeline *timeline)
{
    GPtrArray *lanes = g_ptr_array_new_with_free_func(lane_free);

    if (g_strcmp0(profile->qemu, "system") == 0) {
        add_lanes(lanes, profile, timeline, key_named("vcpu"));
        add_lanes(lanes, profile, timeline, key_named("guest-process"));
    }
    if (profile->processes->len > 1) {
        add_programs(lanes, profile, timeline);
    }
    if (lanes->len == 0) {
        add_lanes(lanes, profile, timeline, key_named("thread"));
    }
    return lanes;
}
