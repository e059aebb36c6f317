/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/measurement.h"

#include <string.h>

#include "base/text.h"

/*
 * A baseline lists what costs more than one part in so many of the total. So a function that grows
 * by more than the default limit is sure to stand out from those that were left out.
 */
static const guint listed_parts[ENTRY_KIND_COUNT] = {
    [ENTRY_HELPER] = 10000,
    [ENTRY_FUNCTION] = 1000,
    [ENTRY_CAUSE] = 10000,
    [ENTRY_STACK] = 1000,
};

const char *const entry_kind_names[ENTRY_KIND_COUNT] = {
    "total", "phase", "fall", "helper", "function", "cause", "stack", "unlisted", "run", "setup",
};

static int compare_items(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

static void entry_free(gpointer data)
{
    Entry *entry = data;

    g_free(entry->text);
    g_free(entry);
}

Measurement *measurement_new(const char *name, const char *target, gboolean is_against)
{
    Measurement *measurement = g_new0(Measurement, 1);

    measurement->name = g_strdup(name);
    measurement->target = g_strdup(target);
    measurement->is_against = is_against;
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        measurement->entries[kind] = g_tree_new_full(compare_items, NULL, g_free, entry_free);
    }
    return measurement;
}

void measurement_free(Measurement *measurement)
{
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        g_tree_unref(measurement->entries[kind]);
    }
    g_free(measurement->name);
    g_free(measurement->target);
    g_free(measurement);
}

const Entry *measurement_find(const Measurement *measurement, EntryKind kind, const char *item)
{
    return g_tree_lookup(measurement->entries[kind], item);
}

const char *measurement_text(const Measurement *measurement, EntryKind kind, const char *item)
{
    const Entry *entry = measurement_find(measurement, kind, item);

    return entry ? entry->text : NULL;
}

Entry *measurement_entry(Measurement *measurement, EntryKind kind, const char *item)
{
    Entry *entry = g_tree_lookup(measurement->entries[kind], item);

    if (!entry) {
        entry = g_new0(Entry, 1);
        g_tree_insert(measurement->entries[kind], g_strdup(item), entry);
    }
    return entry;
}

void measurement_set_text(Measurement *measurement, EntryKind kind, const char *item,
                          const char *text)
{
    Entry *entry = measurement_entry(measurement, kind, item);

    g_free(entry->text);
    /* Stripped, as it would be on its way back from a file. */
    entry->text = g_strstrip(text_printable(text));
}

void entry_subtract(Entry *entry, const Entry *part)
{
    for (guint event = 0; part && event < EVENT_COUNT; event++) {
        entry->costs[event] = count_excess(entry->costs[event], part->costs[event]);
    }
    entry->calls = count_excess(entry->calls, part ? part->calls : 0);
}

static void prune_kind(Measurement *measurement, EntryKind kind)
{
    Count threshold = measurement_threshold(measurement, kind);
    g_autoptr(GPtrArray) cheap = g_ptr_array_new();

    FOREACH_NODE (node, measurement->entries[kind]) {
        const Entry *entry = g_tree_node_value(node);
        if (entry->costs[EVENT_IR] > threshold) {
            continue;
        }
        Entry *bound = measurement_entry(measurement, ENTRY_UNLISTED, entry_kind_names[kind]);
        for (guint event = 0; event < EVENT_COUNT; event++) {
            bound->costs[event] = MAX(bound->costs[event], entry->costs[event]);
        }
        g_ptr_array_add(cheap, g_tree_node_key(node));
    }
    for (guint i = 0; i < cheap->len; i++) {
        g_tree_remove(measurement->entries[kind], cheap->pdata[i]);
    }
}

Count measurement_scale(const Measurement *measurement)
{
    Limit rises = {.event = EVENT_IR};

    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        const Entry *fall = measurement_find(measurement, ENTRY_FALL, phase_names[phase]);
        rises.excluded_phases |= (guint)(fall && fall->costs[EVENT_IR]) << phase;
    }
    return measurement_count(measurement, &rises);
}

gboolean measurement_excludes(const Measurement *measurement, const Limit *limit,
                              const char *function)
{
    const char *text = measurement_text(measurement, ENTRY_FUNCTION, function);
    g_auto(GStrv) phases = g_strsplit(text ? text : "", " ", -1);

    for (char **phase = phases; *phase; phase++) {
        if (!limit_excludes(limit, *phase)) {
            return FALSE;
        }
    }
    return phases[0] != NULL;
}

Count measurement_threshold(const Measurement *measurement, EntryKind kind)
{
    g_assert(listed_parts[kind] > 0);
    return measurement_scale(measurement) / listed_parts[kind];
}

void measurement_prune(Measurement *measurement)
{
    prune_kind(measurement, ENTRY_HELPER);
    prune_kind(measurement, ENTRY_FUNCTION);
    prune_kind(measurement, ENTRY_CAUSE);
}

Count measurement_count(const Measurement *measurement, const Limit *limit)
{
    Entry rest = *measurement_find(measurement, ENTRY_TOTAL, "");

    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        const Entry *fall = measurement_find(measurement, ENTRY_FALL, phase_names[phase]);
        if (fall && limit->excluded_phases & 1u << phase) {
            costs_add(rest.costs, fall->costs, EVENT_COUNT);
        }
    }
    entry_subtract(&rest, measurement_find(measurement, ENTRY_FALL, entry_kind_names[ENTRY_TOTAL]));
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (limit->excluded_phases & 1u << phase) {
            entry_subtract(&rest, measurement_find(measurement, ENTRY_PHASE, phase_names[phase]));
        }
    }
    return rest.costs[limit->event];
}

static int compare_measurements(gconstpointer first, gconstpointer second,
                                gpointer data G_GNUC_UNUSED)
{
    const Measurement *a = first;
    const Measurement *b = second;
    int order = strcmp(a->name, b->name);

    order = order ? order : strcmp(a->target, b->target);
    return order ? order : a->is_against - b->is_against;
}

MeasurementSet *measurement_set_new(void)
{
    return g_tree_new_full(compare_measurements, NULL, NULL, (GDestroyNotify)measurement_free);
}

Measurement *measurement_set_find(MeasurementSet *set, const char *name, const char *target,
                                  gboolean is_against)
{
    Measurement key = {.name = (char *)name, .target = (char *)target, .is_against = is_against};

    return g_tree_lookup(set, &key);
}

void measurement_set_add(MeasurementSet *set, Measurement *measurement)
{
    g_tree_replace(set, measurement, measurement);
}
