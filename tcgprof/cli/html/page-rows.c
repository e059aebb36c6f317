/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which rows a table keeps, and what each has beside its cells. */
#include "html/page-rows.h"

#include <math.h>

#include "format/events.h"

/* A row, and its value in one of the columns that the reader can sort by. */
typedef struct Measure {
    double size;
    guint row;
} Measure;

static int compare_measures(gconstpointer first, gconstpointer second)
{
    const Measure *a = first, *b = second;
    int order = (b->size > a->size) - (b->size < a->size);

    return order ? order : count_order(a->row, b->row);
}

GArray *page_choose_rows(const Subject *subject, const Table *table)
{
    guint n_rows = table_n_rows(table), most = page_room(subject, MAX_ROWS_BY_COLUMN);
    g_autofree gboolean *is_large = g_new0(gboolean, n_rows);
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(guint));

    for (guint column = 0; column < table->columns->len; column++) {
        g_autoptr(GArray) largest = g_array_new(FALSE, FALSE, sizeof(Measure));
        const Column *heading = table_column(table, column);
        double least = 0;

        for (guint row = 0; heading->title && g_strcmp0(heading->key, "rank") && row < n_rows;
             row++) {
            const Cell *cell = table_cell(table, row, column);
            Measure measure = {fabs(cell->integer ? (double)cell->integer : cell->real), row};

            g_array_append_vals(largest, &measure, measure.size > least);
            if (largest->len > most && (largest->len > 4 * most || row + 1 == n_rows)) {
                g_array_sort(largest, compare_measures);
                least = g_array_index(largest, Measure, most - 1).size;
                g_array_set_size(largest, most);
            }
        }
        FOREACH_ITEM (const Measure, measure, largest) {
            is_large[measure->row] = TRUE;
        }
    }
    for (guint row = 0; row < n_rows; row++) {
        g_array_append_vals(indexes, &row,
                            is_large[row] || row < page_room(subject, MAX_FIRST_ROWS));
    }
    return indexes;
}

void page_add_warnings(json_t *table, const Grouping *grouping)
{
    FOREACH (const char, warning, grouping->warnings) {
        page_say(table, "warnings", "%s", warning);
    }
}

json_t *page_finish_row(Answer *answer, guint index, const Group *group)
{
    json_t *row = json_array_get(json_object_get(answer->table, "rows"), index);
    json_t *cells = json_object_get(row, "cells");
    const Subject *subject = answer->subject;
    const Function *function = group->function;

    for (size_t i = 0; i < json_array_size(cells); i++) {
        const char *text = json_string_value(json_array_get(cells, i));

        if (text && i == 0) {
            json_array_set_new(cells, i, page_group_name(subject, answer->by, group, text));
        } else if (text && function &&
                   (g_str_equal(text, function->name) ||
                    g_str_equal(text, page_function(subject, function)->name))) {
            json_array_set_new(cells, i, page_reference(subject, function, text));
        }
    }
    g_hash_table_insert(answer->rows, g_strdup(group->key), row);
    return row;
}

gboolean page_has_time(const Subject *subject, const Grouping *grouping)
{
    return subject->time.period &&
           cost_table_has_event(grouping->table, grouping->profile,
                                profile_event(grouping->profile, EVENT_TIME));
}

void page_set_counts(const Subject *subject, json_t *row, const Count *cost, const Count *time)
{
    json_object_update_new(row, json_pack("{so so*}", "cost", page_per_run(subject, cost), "time",
                                          time ? page_per_run(subject, time) : NULL));
}
