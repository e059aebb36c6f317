/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/intake.h"

#include <string.h>

#include "query/group.h"
#include "names/names.h"
#include "names/namesakes.h"

#define MAIN_PHASE_PARTS 10 /* of a function's cost */

/* `places` has, for each of our events, its index in `costs` or -1. */
static void add_costs(Entry *entry, const int *places, const Count *costs)
{
    for (guint event = 0; event < EVENT_COUNT; event++) {
        if (places[event] >= 0) {
            entry->costs[event] = count_sum(entry->costs[event], costs[places[event]]);
        }
    }
}

static char *item_of(const Group *group)
{
    g_autofree char *bare = name_without_source(group->name);

    return g_strstrip(portable_name(bare));
}

static void add_main_phases(Measurement *measurement, Grouping *functions)
{
    const Profile *profile = functions->profile;
    g_autoptr(GHashTable) sums = g_hash_table_new_full(NULL, NULL, NULL, g_free); /* by Group */

    FOREACH_CONTEXT (context, profile) {
        Group *group = grouping_add_function(functions, context->function, NULL);
        Count *sum = g_hash_table_lookup(sums, group);
        if (!sum) {
            g_hash_table_insert(sums, group, sum = g_new0(Count, PHASE_NONE + 1));
        }
        sum[context->phase] = count_sum(sum[context->phase], context->self[0]);
    }
    FOREACH (const Group, group, functions->groups) {
        const Count *sum = g_hash_table_lookup(sums, group);
        g_autoptr(GString) phases = g_string_new(NULL);
        for (Phase phase = 0; sum && phase < PHASE_COUNT; phase++) {
            if (sum[phase] > group->cost[0] / MAIN_PHASE_PARTS) {
                g_string_append_printf(phases, " %s", phase_names[phase]);
            }
        }
        if (phases->len) {
            g_autofree char *item = item_of(group);
            measurement_set_text(measurement, ENTRY_FUNCTION, item, phases->str);
        }
    }
}

static void add_groups(Measurement *measurement, EntryKind kind, const Profile *profile,
                       const int *places)
{
    g_autoptr(Grouping) grouping =
        grouping_new(profile, kind == ENTRY_HELPER ? BY_HELPER : BY_FUNCTION,
                     GROUP_PORTABLE | GROUP_FOLD_UNNAMED, NULL);

    for (guint i = 0; grouping && i < grouping->groups->len; i++) {
        const Group *group = grouping->groups->pdata[i];
        if (group->cost[0]) {
            g_autofree char *name = item_of(group);
            Entry *entry = measurement_entry(measurement, kind, name);
            add_costs(entry, places, group->cost);
            entry->calls = count_sum(entry->calls, kind == ENTRY_HELPER ? group->calls : 0);
        }
    }
    if (grouping && kind == ENTRY_FUNCTION) {
        add_main_phases(measurement, grouping);
    }
}

static void add_descriptions(Measurement *measurement, const Profile *profile)
{
    g_autoptr(GPtrArray) cautions = profile_cautions(profile);
    guint64 guest_digest = 0;

    if (cautions->len) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_WARNING, cautions->pdata[0]);
    }
    FOREACH_ITEM (const Setting, setting, profile->setup) {
        measurement_set_text(measurement, ENTRY_SETUP, setting->key, setting->text);
    }
    for (guint i = 0; i < profile->guest_files->len; i++) {
        const GuestFile *file = &g_array_index(profile->guest_files, GuestFile, i);

        /* A baseline that has the real folder has digests that include build ids. */
        guest_digest += measurement_text(measurement, ENTRY_SETUP, SETUP_FOLDER)
                            ? file->digest
                            : file->bare_digest;
    }
    if (profile->guest_files->len) {
        g_autofree char *text = g_strdup_printf("fnv:%016" G_GINT64_MODIFIER "x", guest_digest);
        measurement_set_text(measurement, ENTRY_RUN, RUN_GUEST, text);
    }
    if (!profile->reproducible && profile->noise->len) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_NOISE,
                             g_array_index(profile->noise, Noise, 0).text);
    }
}

void intake_add(Measurement *measurement, const Profile *profile)
{
    int places[EVENT_COUNT];

    for (guint event = 0; event < EVENT_COUNT; event++) {
        places[event] = profile_event(profile, event_kinds[event].name);
        measurement->events |= (guint)(places[event] >= 0) << event;
    }
    add_costs(measurement_entry(measurement, ENTRY_TOTAL, ""), places, profile->totals);
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        add_costs(measurement_entry(measurement, ENTRY_PHASE, phase_names[phase]), places,
                  profile->phases[phase]);
    }
    add_groups(measurement, ENTRY_HELPER, profile, places);
    add_groups(measurement, ENTRY_FUNCTION, profile, places);
    add_descriptions(measurement, profile);
}

static void add_fall(Measurement *measurement, const Measurement *smaller, EntryKind kind,
                     const char *item)
{
    const Entry *before = measurement_find(smaller, kind, item);
    Entry fall = before ? *before : (Entry){0};

    entry_subtract(&fall, measurement_find(measurement, kind, item));
    if (memcmp(fall.costs, (Count[EVENT_COUNT]){0}, sizeof(fall.costs)) != 0) {
        *measurement_entry(measurement, ENTRY_FALL, *item ? item : entry_kind_names[kind]) = fall;
    }
}

void intake_subtract(Measurement *measurement, const Profile *smaller)
{
    Measurement *part = measurement_new("", "", FALSE);
    const char *noise;

    intake_add(part, smaller);
    add_fall(measurement, part, ENTRY_TOTAL, "");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        add_fall(measurement, part, ENTRY_PHASE, phase_names[phase]);
    }
    for (EntryKind kind = 0; kind < ENTRY_RUN; kind++) {
        FOREACH_NODE (node, measurement->entries[kind]) {
            entry_subtract(g_tree_node_value(node),
                           measurement_find(part, kind, g_tree_node_key(node)));
        }
    }
    if ((noise = measurement_text(part, ENTRY_RUN, RUN_NOISE))) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_NOISE, noise);
    }
    measurement_free(part);
}
