/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One table model, written as text, CSV, JSON or Markdown.
 *
 * Add the columns, then the cells, left to right and row after row. The table copies all text and
 * makes it safe for each format: no control characters on a terminal, no formulas in a
 * spreadsheet, no markup in Markdown. Text and Markdown are for people and show titles, separators
 * and signs; CSV and JSON are for programs and show keys and plain numbers.
 */
#ifndef TCGPROF_TABLE_TABLE_H
#define TCGPROF_TABLE_TABLE_H

#include <jansson.h>
#include <stdio.h>

#include "base/text.h"
#include "format/profile.h"

typedef enum Format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_COUNT,
} Format;

extern const char *const format_names[FORMAT_COUNT];

static inline gboolean format_is_for_people(Format format)
{
    return format == FORMAT_TEXT || format == FORMAT_MARKDOWN;
}

typedef enum ColumnKind {
    COLUMN_TEXT, /* loses its end if the terminal is too narrow */
    COLUMN_PATH, /* loses its start, and before any COLUMN_TEXT loses anything */
    COLUMN_NUMBER,
} ColumnKind;

typedef enum CellKind {
    CELL_EMPTY,
    CELL_TEXT,
    CELL_COUNT,
    CELL_LINE_NUMBER,
    CELL_DELTA,
    CELL_NUMBER,
    CELL_PERCENT,
    CELL_PERCENT_CHANGE,
    CELL_SMALL_PERCENT,
    CELL_SAMPLED, /* `real` is its margin of error, or 0 if it has too few samples to be shown */
    CELL_SAMPLED_DELTA,
} CellKind;

typedef struct Column {
    const char *key;   /* in CSV and JSON; NULL to leave the column out of them */
    const char *title; /* in text and Markdown; NULL to leave the column out of them */
    ColumnKind kind;
    gboolean is_optional;
} Column;

typedef struct Cell {
    CellKind kind;
    const char *text;
    gint64 integer;
    double real;
    gboolean is_nanoseconds; /* for a sampled one, which people then get in milliseconds */
} Cell;

typedef struct Table {
    GArray *columns; /* Column */
    GArray *cells;   /* Cell, row after row */
    guint footer;    /* the first row of the footer, or G_MAXUINT */
    GPtrArray *source_roots;
    GStringChunk *strings;
} Table;

Table *table_new(void);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_add_column(Table *table, const char *key, const char *title, ColumnKind kind);

/* People get paths within this folder without it. It ends in '/', or is NULL. */
void table_add_source_root(Table *table, const char *folder);

/* Columns for programs only; `keys` has spaces between them. */
void table_add_keys(Table *table, const char *keys);

/* The last column added is left out of text that would not fit otherwise; the rightmost first. */
void table_mark_optional(Table *table);

void table_add_empty(Table *table); /* null in JSON */
void table_add_empties(Table *table, guint count);
void table_add_text(Table *table, const char *text); /* empty for NULL */
void table_add_textf(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_add_count(Table *table, Count count);        /* 1,234 */
void table_add_delta(Table *table, gint64 delta);       /* +1,234; red if up and green if down */
void table_add_number(Table *table, double value);      /* 12.34 */
void table_add_line_number(Table *table, guint64 line); /* 1234 */
void table_add_small_percent(Table *table, double percent); /* 0.0000123% */
/* The cell's text must last as long as the table. */
void table_add_cell(Table *table, Cell cell);

/* These three are empty where they would divide by zero. */
void table_add_ratio(Table *table, Count dividend, Count divisor); /* 12.34 */
void table_add_percent(Table *table, Count part, Count whole);     /* 12.34% */
void table_add_percent_change(Table *table, Count old, Count new); /* +12.34% */

/* Fills the rest of a row that has been begun with empty cells. */
void table_end_row(Table *table);

/* The rows added from now on are totals, which only text and Markdown show. */
void table_begin_footer(Table *table);

/* The rows above the footer. */
guint table_n_rows(const Table *table);

/* JSON is {"format": 1, "rows": [...]}. Write errors are left for ferror(). */
void table_write(const Table *table, Format format, FILE *out);

/* An array with one object per row, to go in a larger document. */
json_t *table_to_json(const Table *table);

/* An array of strings. */
json_t *texts_to_json(const GPtrArray *texts);

/* {"format": 1}, to which a report adds its fields. */
json_t *document_new(void);

/* Writes `document` with a final newline, and releases it. */
void document_write(json_t *document, FILE *out);

/* A heading, or a line of prose, in text or Markdown. CSV and JSON get nothing. */
#define write_heading(format, out, ...) write_paragraph(format, out, TRUE, __VA_ARGS__)
#define write_prose(format, out, ...) write_paragraph(format, out, FALSE, __VA_ARGS__)
void write_paragraph(Format format, FILE *out, gboolean is_heading, const char *pattern, ...)
    G_GNUC_PRINTF(4, 5);
void write_gap(Format format, FILE *out); /* an empty line */

/* Text that Markdown shows as it is. The caller frees it. */
char *markdown_escape(const char *text);

/* The rest is for the writers: table-text.c, table-markdown.c and table-data.c. */

/* With the footer. */
guint table_n_all_rows(const Table *table);

static inline const Column *table_column(const Table *table, guint column)
{
    return &g_array_index(table->columns, Column, column);
}

static inline const Cell *table_cell(const Table *table, guint row, guint column)
{
    return &g_array_index(table->cells, Cell, row * table->columns->len + column);
}

/* As people read it. The caller frees it. */
char *cell_to_text(const Cell *cell);

/* The same for a cell in its table, where a path is made shorter. */
char *table_shown_text(const Table *table, guint row, guint column);

void table_write_text(const Table *table, FILE *out);
void table_write_markdown(const Table *table, FILE *out);
void table_write_csv(const Table *table, FILE *out);
void table_write_json(const Table *table, FILE *out);

#endif
