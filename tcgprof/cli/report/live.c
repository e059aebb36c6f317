/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/live.h"

#include <string.h>

#include "compare/compare.h"
#include "base/text.h"
#include "table/table.h"

#define BAR_CHARACTERS 40
#define LEAST_ROWS 3
#define TABLE_HEAD_LINES 1

typedef struct Picture {
    FILE *out;
    guint n_lines; /* that are left */
    Profile *profiles[2];
    guint n_profiles; /* with two, the picture is of what lies between them */
} Picture;

G_GNUC_PRINTF(2, 3) static void add_line(Picture *picture, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    if (picture->n_lines) {
        picture->n_lines--;
        fprintf(picture->out, "%s\n", printable);
    }
}

/* `counts` has one number per profile. */
static Count span(const Count *counts, guint n_profiles)
{
    return n_profiles == 1 ? counts[0] : counts[1] - MIN(counts[0], counts[1]);
}

static Count span_total(const Picture *picture, const char *event)
{
    Count totals[2] = {0};

    for (guint i = 0; i < picture->n_profiles; i++) {
        totals[i] = profile_total(picture->profiles[i], event);
    }
    return span(totals, picture->n_profiles);
}

static void add_totals(Picture *picture, const LiveView *view)
{
    Count host = span_total(picture, "Ir");
    Count guest = span_total(picture, "Gi");
    g_autofree char *count = count_to_text(host);
    g_autofree char *ratio =
        guest ? g_strdup_printf(", %.2f per guest instruction", (double)host / guest) : NULL;
    gboolean is_interval = picture->n_profiles == 2;

    add_line(picture, "%s %.1f s: %s instructions%s", is_interval ? "last" : "whole run,",
             view->latest_seconds - (is_interval ? view->earlier_seconds : 0), count,
             ratio ? ratio : "");
    add_line(picture, "%s", "");
}

static void add_phases(Picture *picture)
{
    Count total = MAX(span_total(picture, "Ir"), 1);

    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Count costs[2] = {0};
        for (guint i = 0; i < picture->n_profiles; i++) {
            costs[i] = picture->profiles[i]->phases[phase][0];
        }
        Count cost = MIN(span(costs, picture->n_profiles), total);
        g_autofree char *count = count_to_text(cost);
        g_autofree char *bar = g_strnfill((gsize)((double)cost / total * BAR_CHARACTERS), '#');
        add_line(picture, "%-9s %17s %6.2f%%%s%s", phase_names[phase], count, 100.0 * cost / total,
                 *bar ? " " : "", bar);
    }
    add_line(picture, "%s", "");
}

static int compare_spans(gconstpointer first, gconstpointer second, gpointer n_profiles)
{
    const Change *a = *(Change *const *)first;
    const Change *b = *(Change *const *)second;
    int order =
        count_order(span(b->cost, *(guint *)n_profiles), span(a->cost, *(guint *)n_profiles));

    return order ? order : strcmp(a->key, b->key);
}

static void add_rows(Picture *picture, const Key *by)
{
    g_autoptr(Comparison) comparison =
        comparison_new(picture->profiles, picture->n_profiles, by, "Ir", NULL);
    g_autoptr(Table) table = table_new();
    Count total = span_total(picture, "Ir");

    if (!comparison) {
        add_line(picture, "No guest code has run.");
        return;
    }
    g_ptr_array_sort_with_data(comparison->changes, compare_spans, &picture->n_profiles);
    table_add_column(table, NULL, "Ir", COLUMN_NUMBER);
    table_add_column(table, NULL, "share", COLUMN_NUMBER);
    table_add_column(table, NULL, "calls", COLUMN_NUMBER);
    table_add_column(table, NULL, by->name, COLUMN_TEXT);
    for (guint i = 0; i < comparison->changes->len && i + TABLE_HEAD_LINES < picture->n_lines;
         i++) {
        const Change *change = comparison->changes->pdata[i];
        Count cost = span(change->cost, picture->n_profiles);
        if (cost) {
            table_add_count(table, cost);
            table_add_percent(table, cost, total);
            table_add_count(table, span(change->calls, picture->n_profiles));
            table_add_text(table, change->name);
        }
    }
    if (table_n_rows(table)) {
        table_write(table, FORMAT_TEXT, picture->out);
    }
}

void live_write(const LiveView *view, guint n_lines, FILE *out)
{
    Picture picture = {out, n_lines, {view->latest}, 1};

    add_line(&picture, "%s: %s", view->state, view->command);
    if (view->keys) {
        add_line(&picture, "%s", view->keys);
    }
    if (!view->latest) {
        return;
    }
    /* A dump, or an exec, starts the counts again. */
    if (!view->is_whole_run && view->earlier &&
        view->earlier->totals[0] <= view->latest->totals[0]) {
        picture.profiles[0] = view->earlier;
        picture.profiles[1] = view->latest;
        picture.n_profiles = 2;
    }
    add_totals(&picture, view);
    if (view->latest->has_phases && picture.n_lines > PHASE_COUNT + TABLE_HEAD_LINES + LEAST_ROWS) {
        add_phases(&picture);
    }
    add_rows(&picture, view->by);
}
