/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/stability.h"

#include <math.h>

#define MAX_FUNCTION_ROWS 10

typedef struct Statistics {
    double mean;
    double deviation; /* of the sample: over n - 1 */
} Statistics;

/* Distances from the first value are small, so no precision is lost on counts in the billions. */
static Statistics statistics_of(const GArray *array)
{
    const Count *values = (const Count *)array->data;
    double shift = 0, squares = 0;

    g_assert(array->len >= 2);
    for (guint i = 0; i < array->len; i++) {
        shift += (double)((gint64)values[i] - (gint64)values[0]);
    }
    shift /= array->len;
    for (guint i = 0; i < array->len; i++) {
        squares += pow((double)((gint64)values[i] - (gint64)values[0]) - shift, 2);
    }
    return (Statistics){(double)values[0] + shift, sqrt(squares / (array->len - 1))};
}

static void add_statistic(Table *table, const Measure *measure, guint which)
{
    Statistics statistics = statistics_of(measure->values);
    double unit = measure->is_seconds ? 1000 : 1;

    if (which == 2) {
        table_add_small_percent(table,
                                statistics.mean ? 100 * statistics.deviation / statistics.mean : 0);
    } else {
        table_add_number(table, (which == 0 ? statistics.mean : statistics.deviation) / unit);
    }
}

static Table *runs_to_table(const GArray *array, Format format)
{
    static const char *const keys[] = {"mean", "sd", "cv_percent"};
    static const char *const titles[] = {"mean", "σ", "CV"};
    const Measure *measures = (const Measure *)array->data;
    Table *table = table_new();

    table_add_column(table, "run", "run", COLUMN_NUMBER);
    for (guint i = 0; i < array->len; i++) {
        table_add_column(table, measures[i].key, measures[i].title, COLUMN_NUMBER);
        if (i > 0) {
            table_mark_optional(table);
        }
    }
    for (guint run = 0; run < measures[0].values->len; run++) {
        table_add_count(table, run + 1);
        for (guint i = 0; i < array->len; i++) {
            Count value = g_array_index(measures[i].values, Count, run);
            if (measures[i].is_seconds) {
                table_add_ratio(table, value, 1000);
            } else {
                table_add_count(table, value);
            }
        }
    }
    if (format_is_for_people(format)) {
        table_begin_footer(table);
    }
    for (guint which = 0; which < G_N_ELEMENTS(keys); which++) {
        table_add_text(table, (format_is_for_people(format) ? titles : keys)[which]);
        for (guint i = 0; i < array->len; i++) {
            add_statistic(table, &measures[i], which);
        }
    }
    return table;
}

static Table *functions_to_table(const Comparison *functions)
{
    Table *table = table_new();

    table_add_column(table, "spread", "spread", COLUMN_NUMBER);
    table_add_column(table, "least", "least", COLUMN_NUMBER);
    table_add_column(table, "most", "most", COLUMN_NUMBER);
    table_add_column(table, "function", "function that varied", COLUMN_TEXT);
    table_add_column(table, "file", "file", COLUMN_PATH);
    for (guint i = 0; functions && i < MIN(functions->changes->len, MAX_FUNCTION_ROWS); i++) {
        const Change *change = functions->changes->pdata[i];
        Count least = COUNT_MAX;
        if (change->spread == 0) {
            break;
        }
        for (guint j = 0; j < functions->n_profiles; j++) {
            least = MIN(least, change->cost[j]);
        }
        table_add_count(table, change->spread);
        table_add_count(table, least);
        table_add_count(table, least + change->spread);
        table_add_text(table, change->name);
        table_add_text(table, group_home(change->group));
    }
    return table;
}

static void write_json(const Stability *spread, const Table *runs, const Table *functions,
                       FILE *out)
{
    json_t *document = document_new();

    json_object_set_new(document, "stable", json_boolean(!spread->functions));
    json_object_set_new(document, "rows", table_to_json(runs));
    json_object_set_new(document, "varied", table_to_json(functions));
    json_object_set_new(document, "causes", texts_to_json(spread->causes));
    document_write(document, out);
}

void stability_write(const Stability *spread, Format format, FILE *out)
{
    g_autoptr(Table) runs = runs_to_table(spread->measures, format);
    g_autoptr(Table) functions = functions_to_table(spread->functions);

    if (format == FORMAT_JSON) {
        write_json(spread, runs, functions, out);
        return;
    }
    table_write(runs, format, out);
    if (format == FORMAT_CSV) {
        return;
    }
    write_gap(format, out);
    if (spread->functions) {
        table_write(functions, format, out);
        write_gap(format, out);
    }
    write_heading(format, out, "%s",
                  spread->functions ? "Unstable. The likely cause:"
                                    : "Stable: every function cost the same in every run.");
    if (!spread->functions && spread->causes->len > 0) {
        write_prose(format, out, "Later runs may still differ:");
    }
    for (guint i = 0; i < spread->causes->len; i++) {
        write_prose(format, out, "- %s", (const char *)spread->causes->pdata[i]);
    }
}
