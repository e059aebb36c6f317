/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reports of `check` that people read: text and Markdown. */
#include "check/result.h"

#include <string.h>

#include "table/terminal.h"

#define COLUMN_GAP 2

/* Benchmarks by target. */
typedef struct Matrix {
    GPtrArray *names; /* these two are in order of first appearance */
    GPtrArray *targets;
    GHashTable *cells; /* label -> text */
} Matrix;

static void add_once(GPtrArray *list, GHashTable *seen, char *text)
{
    if (g_hash_table_add(seen, text)) {
        g_ptr_array_add(list, text);
    }
}

static void matrix_fill(Matrix *matrix, const Check *check)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);

    FOREACH (const Result, result, check->results) {
        add_once(matrix->names, names, result->name);
        add_once(matrix->targets, targets, result->target);
        g_hash_table_insert(matrix->cells, benchmark_label(result->name, result->target),
                            result_cell(result));
    }
}

static const char *matrix_cell(const Matrix *matrix, guint row, guint column)
{
    g_autofree char *label =
        benchmark_label(matrix->names->pdata[row], matrix->targets->pdata[column]);
    const char *cell = g_hash_table_lookup(matrix->cells, label);

    return cell ? cell : "";
}

static const char *matrix_title(const Matrix *matrix, guint column)
{
    const char *target = matrix->targets->pdata[column];

    return *target ? target : "(no target)";
}

/* The column after the last that fits beside the names, from `first` on. */
static guint band_end(const Matrix *matrix, guint first, guint width)
{
    gsize used = strlen("benchmark");

    for (guint row = 0; row < matrix->names->len; row++) {
        used = MAX(used, strlen(matrix->names->pdata[row]));
    }
    for (guint column = first; width && column < matrix->targets->len; column++) {
        gsize widest = strlen(matrix_title(matrix, column));
        for (guint row = 0; row < matrix->names->len; row++) {
            widest = MAX(widest, strlen(matrix_cell(matrix, row, column)));
        }
        used += COLUMN_GAP + widest;
        if (used > width && column > first) {
            return column;
        }
    }
    return matrix->targets->len;
}

static void write_band(const Matrix *matrix, guint first, guint end, Format format, FILE *out)
{
    g_autoptr(Table) table = table_new();

    table_add_column(table, NULL, "benchmark", COLUMN_TEXT);
    for (guint column = first; column < end; column++) {
        table_add_column(table, NULL, matrix_title(matrix, column), COLUMN_NUMBER);
    }
    for (guint row = 0; row < matrix->names->len; row++) {
        table_add_text(table, matrix->names->pdata[row]);
        for (guint column = first; column < end; column++) {
            table_add_text(table, matrix_cell(matrix, row, column));
        }
    }
    table_write(table, format, out);
    fputc('\n', out);
}

static void write_matrix(const Check *check, Format format, FILE *out)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GHashTable) cells = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Matrix matrix = {names, targets, cells};

    matrix_fill(&matrix, check);
    for (guint first = 0, end; first < targets->len; first = end) {
        end = band_end(&matrix, first, format == FORMAT_TEXT ? terminal_width(out) : 0);
        write_band(&matrix, first, end, format, out);
    }
}

static void write_problem(const Result *result, Format format, FILE *out)
{
    g_autofree char *label = benchmark_label(result->name, result->target);
    g_autofree char *headline = result_headline(result);

    write_prose(format, out, "%s %s", label, headline);
    if (result->causes->len) {
        g_autoptr(Table) causes = result_causes_table(result);
        table_write(causes, format, out);
        fputs(format == FORMAT_MARKDOWN ? "\n" : "", out);
    }
    if (result->explanation) {
        write_prose(format, out, "%s", result->explanation);
    }
    if (result->old_profile) {
        write_prose(format, out, "Old profile: %s", result->old_profile);
    }
    if (result->new_profile) {
        write_prose(format, out, "Profile: %s", result->new_profile);
    }
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

/* Nothing else is worth reading about an incomparable row, so its reason comes first. */
static void write_obstacles(const Check *check, Format format, FILE *out)
{
    g_autoptr(GPtrArray) obstacles = check_obstacles(check);
    gboolean is_environment = FALSE;

    if (obstacles->len == 0) {
        return;
    }
    write_prose(format, out, "These rows are incomparable:");
    FOREACH (const char, obstacle, obstacles) {
        write_prose(format, out, "%s", obstacle);
    }
    FOREACH (const Result, result, check->results) {
        is_environment |= result->verdict == VERDICT_INCOMPARABLE && !result->problem;
    }
    if (is_environment) {
        write_prose(
            format, out,
            "The environment differs from the baseline's, and may have caused the rise in the "
            "incomparable rows. Run in the baseline's environment, or use --against or --update.");
    }
    fputs(format == FORMAT_TEXT ? "\n" : "", out);
}

static void write_times(const Check *check, Format format, FILE *out)
{
    g_autoptr(Table) table = check_times_table(check);

    if (table_n_rows(table)) {
        table_write(table, format, out);
        fputc('\n', out);
    }
}

static void write_details(const Check *check, Format format, FILE *out)
{
    g_autoptr(GPtrArray) remarks = check_remarks(check);

    write_obstacles(check, format, out);
    write_matrix(check, format, out);
    write_times(check, format, out);
    FOREACH (const Result, result, check->results) {
        if (result_is_bad(result) && result->verdict != VERDICT_INCOMPARABLE) {
            write_problem(result, format, out);
        }
    }
    for (guint i = 0; i < remarks->len; i++) {
        write_prose(format, out, "%s", (const char *)remarks->pdata[i]);
    }
}

void check_write_text(const Check *check, FILE *out)
{
    g_autofree char *summary = check_summary(check);

    write_details(check, FORMAT_TEXT, out);
    write_prose(FORMAT_TEXT, out, "%s", summary);
}

void check_write_markdown(const Check *check, FILE *out)
{
    g_autofree char *summary = check_summary(check);

    write_heading(FORMAT_MARKDOWN, out, "tcgprof check: %s", summary);
    write_details(check, FORMAT_MARKDOWN, out);
}
