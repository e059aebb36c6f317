/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Filling a table, and what its formats share. */
#include "table/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

const char *const format_names[FORMAT_COUNT] = {"text", "csv", "json", "markdown"};

Table *table_new(void)
{
    Table *table = g_new(Table, 1);

    table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
    table->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    table->footer = G_MAXUINT;
    table->source_roots = g_ptr_array_new();
    table->strings = g_string_chunk_new(4096);
    return table;
}

void table_free(Table *table)
{
    g_array_unref(table->columns);
    g_array_unref(table->cells);
    g_ptr_array_unref(table->source_roots);
    g_string_chunk_free(table->strings);
    g_free(table);
}

static const char *keep(Table *table, const char *text)
{
    if (!text) {
        return NULL;
    }
    g_autofree char *printable = text_printable(text);
    return g_string_chunk_insert(table->strings, printable);
}

void table_add_column(Table *table, const char *key, const char *title, ColumnKind kind)
{
    Column column = {keep(table, key), keep(table, title), kind, FALSE};

    g_assert(table->cells->len == 0);
    g_array_append_val(table->columns, column);
}

void table_add_source_root(Table *table, const char *folder)
{
    g_ptr_array_add(table->source_roots, (gpointer)keep(table, folder));
}

void table_add_keys(Table *table, const char *keys)
{
    g_auto(GStrv) words = g_strsplit(keys, " ", -1);

    for (char **key = words; *key; key++) {
        table_add_column(table, *key, NULL, COLUMN_TEXT);
    }
}

void table_mark_optional(Table *table)
{
    g_array_index(table->columns, Column, table->columns->len - 1).is_optional = TRUE;
}

void table_add_cell(Table *table, Cell cell)
{
    g_array_append_val(table->cells, cell);
}

void table_add_empty(Table *table)
{
    table_add_cell(table, (Cell){.kind = CELL_EMPTY});
}

void table_add_empties(Table *table, guint count)
{
    for (guint i = 0; i < count; i++) {
        table_add_empty(table);
    }
}

void table_add_text(Table *table, const char *text)
{
    table_add_cell(table, (Cell){.kind = text ? CELL_TEXT : CELL_EMPTY, .text = keep(table, text)});
}

void table_add_textf(Table *table, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_add_text(table, text);
}

void table_add_count(Table *table, Count count)
{
    table_add_cell(table, (Cell){.kind = CELL_COUNT, .integer = (gint64)MIN(count, COUNT_MAX)});
}

void table_add_line_number(Table *table, guint64 line)
{
    table_add_cell(table,
                   (Cell){.kind = CELL_LINE_NUMBER, .integer = (gint64)MIN(line, COUNT_MAX)});
}

void table_add_delta(Table *table, gint64 delta)
{
    table_add_cell(table, (Cell){.kind = CELL_DELTA, .integer = delta});
}

void table_add_number(Table *table, double value)
{
    table_add_cell(table, (Cell){.kind = CELL_NUMBER, .real = value});
}

void table_add_small_percent(Table *table, double percent)
{
    table_add_cell(table, (Cell){.kind = CELL_SMALL_PERCENT, .real = percent});
}

static void add_quotient(Table *table, CellKind kind, double dividend, Count divisor)
{
    if (divisor == 0) {
        table_add_empty(table);
    } else {
        table_add_cell(table, (Cell){.kind = kind, .real = dividend / (double)divisor});
    }
}

void table_add_ratio(Table *table, Count dividend, Count divisor)
{
    add_quotient(table, CELL_NUMBER, (double)dividend, divisor);
}

void table_add_percent(Table *table, Count part, Count whole)
{
    add_quotient(table, CELL_PERCENT, 100.0 * (double)part, whole);
}

void table_add_percent_change(Table *table, Count old, Count new)
{
    add_quotient(table, CELL_PERCENT_CHANGE, 100.0 * (double)((gint64) new - (gint64)old), old);
}

void table_end_row(Table *table)
{
    while (table->cells->len % table->columns->len != 0) {
        table_add_empty(table);
    }
}

guint table_n_all_rows(const Table *table)
{
    g_assert(table->cells->len % table->columns->len == 0);
    return table->cells->len / table->columns->len;
}

void table_begin_footer(Table *table)
{
    table->footer = table_n_all_rows(table);
}

guint table_n_rows(const Table *table)
{
    return MIN(table_n_all_rows(table), table->footer);
}

/* How many decimals show `digits` significant ones. */
static int decimals_for(double value, int digits)
{
    return value == 0 ? 0 : MAX(digits - 1 - (int)floor(log10(ABS(value))), 0);
}

/* A change too small for two decimals gets more, so that it does not pass for none. */
static char *percent_change_to_text(double percent)
{
    if (percent == 0) {
        return g_strdup("0.00%");
    }
    return g_strdup_printf("%+.*f%%", ABS(percent) < 0.005 ? decimals_for(percent, 1) : 2, percent);
}

/* The margin has one or two digits, and the figure as many decimals. */
static char *sampled_to_text(const Cell *cell)
{
    double unit = cell->is_nanoseconds ? 1e6 : 1;
    int decimals = cell->is_nanoseconds && cell->real < 10 * unit;
    g_autofree char *value = g_strdup_printf(cell->kind == CELL_SAMPLED ? "%.*f" : "%+.*f",
                                             decimals, (double)cell->integer / unit);
    g_autofree char *margin = g_strdup_printf("%.*f", decimals, cell->real / unit);
    g_autofree char *whole_value = text_with_separators(value);
    g_autofree char *whole_margin = text_with_separators(margin);

    return cell->real > 0 ? g_strconcat(whole_value, " ±", whole_margin,
                                        cell->is_nanoseconds ? " ms" : "", NULL)
                          : g_strdup("");
}

char *cell_to_text(const Cell *cell)
{
    g_autofree char *number = NULL;

    switch (cell->kind) {
    case CELL_EMPTY:
        return g_strdup("");
    case CELL_TEXT:
        return g_strdup(cell->text);
    case CELL_SAMPLED:
    case CELL_SAMPLED_DELTA:
        return sampled_to_text(cell);
    case CELL_LINE_NUMBER:
        return g_strdup_printf("%" PRId64, cell->integer);
    case CELL_COUNT:
    case CELL_DELTA:
        number = g_strdup_printf(
            "%s%" PRId64, cell->kind == CELL_DELTA && cell->integer > 0 ? "+" : "", cell->integer);
        break;
    case CELL_NUMBER:
    case CELL_PERCENT:
        number = g_strdup_printf("%.2f%s", cell->real, cell->kind == CELL_PERCENT ? "%" : "");
        break;
    case CELL_PERCENT_CHANGE:
        number = percent_change_to_text(cell->real);
        break;
    case CELL_SMALL_PERCENT:
        number = g_strdup_printf("%.*f%%", decimals_for(cell->real, 3), cell->real);
        break;
    }
    return text_with_separators(number);
}

char *table_shown_text(const Table *table, guint row, guint column)
{
    char *text = cell_to_text(table_cell(table, row, column));

    for (guint i = 0;
         table_column(table, column)->kind == COLUMN_PATH && i < MAX(table->source_roots->len, 1);
         i++) {
        g_autofree char *longer = text;

        text = text_relative_path(longer,
                                  table->source_roots->len ? table->source_roots->pdata[i] : NULL);
    }
    return text;
}

void table_write(const Table *table, Format format, FILE *out)
{
    static void (*const writers[FORMAT_COUNT])(const Table *, FILE *) = {
        [FORMAT_TEXT] = table_write_text,
        [FORMAT_CSV] = table_write_csv,
        [FORMAT_JSON] = table_write_json,
        [FORMAT_MARKDOWN] = table_write_markdown,
    };

    writers[format](table, out);
}
