/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/baseline.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/destination.h"
#include "base/error.h"
#include "check/migrate.h"
#include "check/result.h"
#include "table/csv.h"

#define KIND_FORMAT "format"
#define BUILD_AGAINST "against"

/* One column per event follows these. */
enum {
    FIELD_NAME,
    FIELD_TARGET,
    FIELD_KIND,
    FIELD_ITEM,
    FIELD_VALUE,
    FIELD_BUILD,
    FIELD_EVENTS,
};

static const char *const field_names[FIELD_EVENTS] = {
    "name", "target", "kind", "item", "value", "build",
};

G_STATIC_ASSERT(FIELD_EVENTS + EVENT_COUNT <= CSV_MAX_COLUMNS);

typedef struct BaselineReader {
    MeasurementSet *set;
    Measurement *shared; /* has the setup rows without a name, which are every benchmark's */
    Count format;        /* 0 until its row is read */
} BaselineReader;

static gboolean take_format(BaselineReader *reader, const char *version, GError **error)
{
    if (!csv_parse_count(version, &reader->format, NULL) || reader->format < 1 ||
        reader->format > BASELINE_FORMAT) {
        return fail(error,
                    "the file has format '%s', and this tcgprof reads up to format %d: upgrade it",
                    version, BASELINE_FORMAT);
    }
    return TRUE;
}

static gboolean take_costs(Measurement *measurement, EntryKind kind, Entry *entry,
                           const char *const *cells, GError **error)
{
    guint events = 0;

    for (guint event = 0; event < EVENT_COUNT; event++) {
        const char *cell = cells[FIELD_EVENTS + event];
        if (!*cell && event != EVENT_IR) {
            continue;
        }
        if (!csv_parse_count(cell, &entry->costs[event], error)) {
            g_prefix_error(error, "column %s: ", event_kinds[event].name);
            return FALSE;
        }
        events |= 1u << event;
    }
    if (entry_kind_has_calls(kind) && !csv_parse_count(cells[FIELD_VALUE], &entry->calls, error)) {
        return FALSE;
    }
    if (entry_kind_has_ir_only(kind)) {
        return TRUE;
    }
    if (measurement->events && measurement->events != events) {
        return fail(error, "the row has other events than the rest of its benchmark: a count is "
                           "missing, so restore the file");
    }
    measurement->events = events;
    return TRUE;
}

static Measurement *row_measurement(MeasurementSet *set, const char *const *cells, guint line)
{
    const char *name = csv_unguard(cells[FIELD_NAME]);
    g_autofree char *target = g_ascii_strdown(csv_unguard(cells[FIELD_TARGET]), -1);
    gboolean is_against = g_ascii_strcasecmp(cells[FIELD_BUILD], BUILD_AGAINST) == 0;
    Measurement *measurement = measurement_set_find(set, name, target, is_against);

    if (!measurement) {
        measurement = measurement_new(name, target, is_against);
        measurement->line = line;
        measurement_set_add(set, measurement);
    }
    return measurement;
}

static gboolean take_entry(const char *const *cells, guint line, gpointer data, GError **error)
{
    BaselineReader *reader = data;
    const char *item = csv_unguard(cells[FIELD_ITEM]);
    int kind = choice_find_in_any_case(cells[FIELD_KIND], CHOICES(entry_kind_names));

    if (g_str_has_prefix(cells[FIELD_NAME], "<<<<<<<")) {
        return fail(error, "this is an unresolved merge conflict: take either side, then --update");
    }
    if (g_ascii_strcasecmp(cells[FIELD_KIND], KIND_FORMAT) == 0) {
        return take_format(reader, cells[FIELD_VALUE], error);
    }
    if (kind < 0) {
        g_autofree char *hint = suggestion(cells[FIELD_KIND], CHOICES(entry_kind_names));
        return fail(error, "'%s' is not a kind of row in a baseline%s", cells[FIELD_KIND], hint);
    }
    if (!*cells[FIELD_NAME] && kind != ENTRY_SETUP) {
        return fail(error, "the row has no name: give it its benchmark's");
    }

    Measurement *measurement =
        *cells[FIELD_NAME] ? row_measurement(reader->set, cells, line) : reader->shared;
    if (measurement_find(measurement, kind, item)) {
        return fail(error, "this %s row of '%s' is a duplicate: remove one", entry_kind_names[kind],
                    measurement->name);
    }
    if (kind >= ENTRY_RUN || kind == ENTRY_FUNCTION) {
        measurement_set_text(measurement, kind, item, csv_unguard(cells[FIELD_VALUE]));
    }
    return kind >= ENTRY_RUN ||
           take_costs(measurement, kind, measurement_entry(measurement, kind, item), cells, error);
}

static gboolean check_measurement(const Measurement *measurement, MeasurementSet *earlier,
                                  GError **error)
{
    g_autofree char *label = benchmark_label(measurement->name, measurement->target);
    const Entry *total = measurement_find(measurement, ENTRY_TOTAL, "");

    if (!(total &&
          (total->costs[EVENT_IR] || measurement_text(measurement, ENTRY_RUN, RUN_SIZES))) &&
        !measurement_text(measurement, ENTRY_RUN, RUN_FAILURE)) {
        return fail(error, "'%s' has no total, or one of zero: restore it, or remove all its rows",
                    label);
    }
    if (g_tree_lookup(earlier, measurement)) {
        return fail(error, "'%s' is also in an earlier file: give each shard once", label);
    }
    return TRUE;
}

/* Gives a measurement what is not in its own rows. */
static gboolean complete(const BaselineReader *reader, Measurement *measurement, GError **error)
{
    FOREACH_NODE (node, reader->shared->entries[ENTRY_SETUP]) {
        const char *key = g_tree_node_key(node);

        if (!measurement_find(measurement, ENTRY_SETUP, key)) {
            measurement_set_text(measurement, ENTRY_SETUP, key,
                                 measurement_text(reader->shared, ENTRY_SETUP, key));
        }
    }
    return reader->format > 1 || measurement_migrate(measurement, error);
}

/* The first measurement of `set`, which no longer owns it; or NULL. */
static Measurement *steal_first(MeasurementSet *set)
{
    GTreeNode *node = g_tree_node_first(set);
    Measurement *measurement = node ? g_tree_node_value(node) : NULL;

    if (measurement) {
        g_tree_steal(set, measurement);
    }
    return measurement;
}

gboolean baseline_read(const char *path, MeasurementSet *set, GError **error)
{
    const char *columns[FIELD_EVENTS + EVENT_COUNT];
    CsvLayout layout = {columns, G_N_ELEMENTS(columns), FIELD_BUILD};
    g_autoptr(MeasurementSet) found = measurement_set_new();
    g_autoptr(Measurement) shared = measurement_new("", "", FALSE);
    BaselineReader reader = {found, shared, 0};

    memcpy(columns, field_names, sizeof field_names);
    for (guint event = 0; event < EVENT_COUNT; event++) {
        columns[FIELD_EVENTS + event] = event_kinds[event].name;
    }
    if (!csv_read_file(path, &layout, take_entry, &reader, error)) {
        return FALSE;
    }
    if (!reader.format) {
        return fail(error,
                    "%s:1: there is no format row: restore it, or remove the file and --update",
                    path);
    }
    for (Measurement *measurement; (measurement = steal_first(found));) {
        if (!complete(&reader, measurement, error) || !check_measurement(measurement, set, error)) {
            g_prefix_error(error, "%s:%u: ", path, measurement->line);
            measurement_free(measurement);
            return FALSE;
        }
        measurement_set_add(set, measurement);
    }
    return TRUE;
}

typedef struct BaselineWriter {
    FILE *out;
    guint n_fields; /* the column `build` is left out unless it is needed */
    guint events;
} BaselineWriter;

static void write_row(const BaselineWriter *writer, const char *const *fields, const Count *costs,
                      guint events)
{
    for (guint i = 0; i < writer->n_fields; i++) {
        csv_write_text(fields[i], CSV_FOR_READING_BACK, writer->out);
        fputc(',', writer->out);
    }
    for (guint event = 0; event < EVENT_COUNT; event++) {
        if (!(writer->events & 1u << event)) {
            continue;
        }
        fputs(event == EVENT_IR ? "" : ",", writer->out);
        if (fields == field_names) {
            fputs(event_kinds[event].name, writer->out);
        } else if (events & 1u << event) {
            fprintf(writer->out, "%" G_GUINT64_FORMAT, costs[event]);
        }
    }
    fputc('\n', writer->out);
}

static void write_entry(const BaselineWriter *writer, const Measurement *measurement,
                        EntryKind kind, const char *item, const Entry *entry)
{
    g_autofree char *value = entry_kind_has_calls(kind)
                                 ? g_strdup_printf("%" G_GUINT64_FORMAT, entry->calls)
                                 : g_strdup(entry->text ? entry->text : "");
    const char *fields[FIELD_EVENTS] = {
        [FIELD_NAME] = measurement->name,
        [FIELD_TARGET] = measurement->target,
        [FIELD_KIND] = entry_kind_names[kind],
        [FIELD_ITEM] = item,
        [FIELD_VALUE] = value,
        [FIELD_BUILD] = measurement->is_against ? BUILD_AGAINST : "",
    };

    guint events = entry_kind_has_ir_only(kind) ? 1u << EVENT_IR : measurement->events;

    write_row(writer, fields, entry->costs, kind < ENTRY_RUN ? events : 0);
}

/* The setup that several measurements all have, as a measurement without a name. */
static Measurement *find_shared_setup(MeasurementSet *set)
{
    Measurement *shared = measurement_new("", "", FALSE);

    if (g_tree_nnodes(set) < 2) {
        return shared;
    }
    const Measurement *first = g_tree_node_value(g_tree_node_first(set));
    FOREACH_NODE (row, first->entries[ENTRY_SETUP]) {
        const char *key = g_tree_node_key(row);
        const char *text = measurement_text(first, ENTRY_SETUP, key);
        gboolean is_shared = TRUE;

        FOREACH_NODE (node, set) {
            is_shared &=
                g_strcmp0(text, measurement_text(g_tree_node_value(node), ENTRY_SETUP, key)) == 0;
        }
        if (is_shared) {
            measurement_set_text(shared, ENTRY_SETUP, key, text);
        }
    }
    return shared;
}

static void write_measurement(const BaselineWriter *writer, const Measurement *measurement,
                              const Measurement *shared)
{
    for (EntryKind kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        FOREACH_NODE (row, measurement->entries[kind]) {
            if (measurement == shared || !measurement_find(shared, kind, g_tree_node_key(row))) {
                write_entry(writer, measurement, kind, g_tree_node_key(row),
                            g_tree_node_value(row));
            }
        }
    }
}

gboolean baseline_write(const char *path, MeasurementSet *set, gboolean shares_setup,
                        GError **error)
{
    static const char *const format_row[FIELD_EVENTS] = {
        "", "", KIND_FORMAT, "tcgprof", G_STRINGIFY(BASELINE_FORMAT), "",
    };
    g_auto(Destination) destination = {0};

    if (!destination_open_file(&destination, path, error)) {
        return FALSE;
    }
    BaselineWriter writer = {destination.out, FIELD_BUILD, 1u << EVENT_IR};
    FOREACH_NODE (node, set) {
        const Measurement *measurement = g_tree_node_value(node);
        writer.events |= measurement->events;
        writer.n_fields = measurement->is_against ? FIELD_EVENTS : writer.n_fields;
    }
    g_autoptr(Measurement) shared =
        shares_setup ? find_shared_setup(set) : measurement_new("", "", FALSE);

    write_row(&writer, field_names, NULL, 0);
    write_row(&writer, format_row, NULL, 0);
    write_measurement(&writer, shared, shared);
    FOREACH_NODE (node, set) {
        write_measurement(&writer, g_tree_node_value(node), shared);
    }
    return destination_commit(&destination, error);
}

static gboolean merge_into(const char *path, MeasurementSet *fresh, const Suite *whole,
                           GError **error)
{
    g_autoptr(MeasurementSet) old = measurement_set_new();
    g_autoptr(MeasurementSet) merged = measurement_set_new();
    Measurement *measurement;

    if (g_file_test(path, G_FILE_TEST_EXISTS) && !baseline_read(path, old, error)) {
        return FALSE;
    }
    while ((measurement = steal_first(old))) {
        g_autofree char *label = benchmark_label(measurement->name, measurement->target);
        if (!whole || g_hash_table_contains(whole->by_label, label)) {
            measurement_set_add(merged, measurement);
        } else {
            measurement_free(measurement);
        }
    }
    while ((measurement = steal_first(fresh))) {
        measurement_prune(measurement);
        measurement_set_add(merged, measurement);
    }
    return baseline_write(path, merged, TRUE, error);
}

gboolean baseline_update(const char *path, MeasurementSet *fresh, const Suite *whole,
                         GError **error)
{
    /* Shards may update at once. The file is replaced, so it is its folder that is locked. */
    g_autofree char *folder = g_path_get_dirname(path);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);

    if (lock >= 0) {
        flock(lock, LOCK_EX);
    }
    gboolean updated = merge_into(path, fresh, whole, error);
    if (lock >= 0) {
        close(lock);
    }
    return updated;
}
