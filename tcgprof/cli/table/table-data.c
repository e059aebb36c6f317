/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables for programs: CSV and JSON. */
#include "table/table.h"

#include <inttypes.h>
#include <math.h>

#include "table/csv.h"

#define DOCUMENT_FORMAT 1

static gboolean is_integer(const Cell *cell)
{
    return cell->kind == CELL_COUNT || cell->kind == CELL_LINE_NUMBER || cell->kind == CELL_DELTA ||
           cell->kind == CELL_SAMPLED || cell->kind == CELL_SAMPLED_DELTA;
}

static double rounded(const Cell *cell)
{
    double scale = cell->kind == CELL_SMALL_PERCENT ? 1e12 : 1e6;

    return round(cell->real * scale) / scale + 0.0; /* the sum turns -0 into 0 */
}

static void write_csv_cell(const Cell *cell, FILE *out)
{
    if (cell->kind == CELL_TEXT) {
        csv_write_text(cell->text, CSV_FOR_REPORT, out);
    } else if (is_integer(cell)) {
        fprintf(out, "%" PRId64, cell->integer);
    } else if (cell->kind != CELL_EMPTY) {
        fprintf(out, "%.15g", rounded(cell));
    }
}

void table_write_csv(const Table *table, FILE *out)
{
    guint n_rows = table_n_rows(table);

    for (guint line = 0; line <= n_rows; line++) {
        const char *separator = "";
        for (guint i = 0; i < table->columns->len; i++) {
            const char *key = table_column(table, i)->key;
            if (!key) {
                continue;
            }
            fputs(separator, out);
            separator = ",";
            if (line == 0) {
                csv_write_text(key, CSV_FOR_REPORT, out);
            } else {
                write_csv_cell(table_cell(table, line - 1, i), out);
            }
        }
        fputc('\n', out);
    }
}

static json_t *cell_to_json(const Cell *cell)
{
    if (cell->kind == CELL_EMPTY) {
        return json_null();
    }
    if (cell->kind == CELL_TEXT) {
        return json_string(cell->text);
    }
    return is_integer(cell) ? json_integer(cell->integer) : json_real(rounded(cell));
}

json_t *table_to_json(const Table *table)
{
    json_t *rows = json_array();
    guint n_rows = table_n_rows(table);

    for (guint row = 0; row < n_rows; row++) {
        json_t *object = json_object();
        for (guint i = 0; i < table->columns->len; i++) {
            const char *key = table_column(table, i)->key;
            if (key) {
                json_object_set_new(object, key, cell_to_json(table_cell(table, row, i)));
            }
        }
        json_array_append_new(rows, object);
    }
    return rows;
}

json_t *texts_to_json(const GPtrArray *texts)
{
    json_t *array = json_array();

    for (guint i = 0; i < texts->len; i++) {
        json_array_append_new(array, json_string(texts->pdata[i]));
    }
    return array;
}

json_t *document_new(void)
{
    return json_pack("{s:i}", "format", DOCUMENT_FORMAT);
}

void document_write(json_t *document, FILE *out)
{
    json_dumpf(document, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(document);
}

void table_write_json(const Table *table, FILE *out)
{
    json_t *document = document_new();

    json_object_set_new(document, "rows", table_to_json(table));
    document_write(document, out);
}
