/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * CSV files that people edit, by hand or in a spreadsheet.
 *
 * The header is the first row that has every required column, split at commas, semicolons or tabs.
 * What is above it is ignored, as are unknown columns, empty rows and lines that start with "# ".
 * Every error starts with "FILE:LINE: ".
 */
#ifndef TCGPROF_TABLE_CSV_H
#define TCGPROF_TABLE_CSV_H

#include <stdio.h>

#include "format/profile.h"

#define CSV_MAX_COLUMNS 32

typedef struct CsvLayout {
    const char *const *columns; /* matched in any case and order */
    guint n_columns;
    guint n_required; /* the first so many */
} CsvLayout;

/* `cells` has one trimmed text per column of the layout, and "" where the file has none. */
typedef gboolean (*CsvRowFunc)(const char *const *cells, guint line, gpointer data, GError **error);

gboolean csv_read_file(const char *path, const CsvLayout *layout, CsvRowFunc take_row,
                       gpointer data, GError **error);

/* A whole number, perhaps with thousands separators. One that has been rounded is refused. */
gboolean csv_parse_count(const char *text, Count *count, GError **error);

typedef enum CsvUse {
    CSV_FOR_REPORT,
    CSV_FOR_READING_BACK, /* with csv_read_file() and csv_unguard() */
} CsvUse;

/* Writes one cell. A text that a spreadsheet would run gets a leading apostrophe. */
void csv_write_text(const char *text, CsvUse use, FILE *out);

/* A cell without the apostrophe that csv_write_text() gave it; points into `cell`. */
const char *csv_unguard(const char *cell);

#endif
