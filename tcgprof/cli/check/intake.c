/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/intake.h"

#include <string.h>

#include "names/names.h"
#include "names/namesakes.h"
#include "query/group.h"
#include "query/join.h"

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

static char *item_of(const char *name)
{
    g_autofree char *bare = name_without_source(name);

    return g_strstrip(portable_name(bare));
}

static void add_main_phases(Measurement *measurement, const Profile *profile)
{
    static const Key *by;

    by = by ? by : key_join((const Key *[]){BY_FUNCTION, BY_PHASE, NULL});
    g_autoptr(Grouping) grouping =
        grouping_new(profile, by, GROUP_PORTABLE | GROUP_FOLD_UNNAMED, NULL);

    for (guint i = 0; grouping && i < grouping->groups->len; i++) {
        const Group *group = grouping->groups->pdata[i];
        g_autofree char *item = item_of(group->values[0]);
        const Entry *entry = measurement_find(measurement, ENTRY_FUNCTION, item);

        if (entry && group->cost[0] > entry->costs[EVENT_IR] / MAIN_PHASE_PARTS) {
            g_autofree char *phases =
                g_strconcat(entry->text ? entry->text : "", " ", group->values[1], NULL);
            measurement_set_text(measurement, ENTRY_FUNCTION, item, phases);
        }
    }
}

/* Adds the rows that `diff` would compare by this key. FALSE if the profile cannot tell them. */
static gboolean add_groups(Measurement *measurement, EntryKind kind, const Key *by,
                           const Profile *profile, const int *places)
{
    g_autoptr(Grouping) grouping =
        grouping_new(profile, by, GROUP_PORTABLE | GROUP_FOLD_UNNAMED, NULL);

    for (guint i = 0; grouping && i < grouping->groups->len; i++) {
        const Group *group = grouping->groups->pdata[i];

        if (group->cost[0] || kind == ENTRY_PHASE) {
            g_autofree char *item = kind == ENTRY_CAUSE
                                        ? g_strchomp(g_strconcat(by->name, " ", group->name, NULL))
                                        : item_of(group->name);
            Entry *entry = measurement_entry(measurement, kind, item);

            add_costs(entry, places, group->cost);
            entry->calls = count_sum(entry->calls, entry_kind_has_calls(kind) ? group->calls : 0);
        }
    }
    return grouping != NULL;
}

static void add_causes(Measurement *measurement, const Profile *profile, const int *places)
{
    g_autoptr(GString) kinds = g_string_new(NULL);

    FOREACH_KEY (by) {
        if (key_is_cause(by) && add_groups(measurement, ENTRY_CAUSE, by, profile, places)) {
            g_string_append_printf(kinds, " %s", by->name);
        }
    }
    if (kinds->len) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_CAUSES, kinds->str);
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
    add_groups(measurement, ENTRY_PHASE, BY_PHASE, profile, places);
    add_groups(measurement, ENTRY_HELPER, BY_HELPER, profile, places);
    add_groups(measurement, ENTRY_FUNCTION, BY_FUNCTION, profile, places);
    add_main_phases(measurement, profile);
    add_causes(measurement, profile, places);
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
