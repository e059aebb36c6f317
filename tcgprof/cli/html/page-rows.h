/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the table of one profile (page-tables.c) and that of several (page-changes.c) share. */
#ifndef TCGPROF_HTML_PAGE_ROWS_H
#define TCGPROF_HTML_PAGE_ROWS_H

#include "html/page-parts.h"

#define MAX_FIRST_ROWS 1000
#define MAX_ROWS_BY_COLUMN 250

/* The table for one key. */
typedef struct Answer {
    Subject *subject;
    const Key *by;
    json_t *table;    /* or NULL, with an error */
    GHashTable *rows; /* a Group's key -> its Row in that */
    GError *error;
} Answer;

/* Fills an answer for a report of several runs. */
void page_compare_runs(Answer *answer);

/*
 * The indexes of the rows to keep: the first, and the largest by each column of `table`. So the top
 * of the table is the command's, however the reader sorts it.
 */
GArray *page_choose_rows(const Subject *subject, const Table *table);

/* Makes links of the texts in a row that name its group or its function, and returns the row. */
json_t *page_finish_row(Answer *answer, guint index, const Group *group);

/* Each has a count for each run. `time` may be NULL. */
void page_set_counts(const Subject *subject, json_t *row, const Count *cost, const Count *time);

#endif
