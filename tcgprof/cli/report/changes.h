/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The report that `diff` prints: a total and then sections, with only the rows that moved.
 * People get a table for each section. Programs get one table, with a `section` column.
 */
#ifndef TCGPROF_REPORT_CHANGES_H
#define TCGPROF_REPORT_CHANGES_H

#include "analysis/compare.h"
#include "analysis/cycles.h"
#include "analysis/filter.h"
#include "table/table.h"

typedef struct Changes {
    Profile *const *profiles;
    guint n_profiles;
    const char *event;
    Format format;
    FILE *out;
    Count units;             /* of work, by which two runs differ: see --per; or 0 */
    const CycleModel *model; /* if the event is its estimate; or NULL */

    Table *data;  /* for programs; these three start as zero */
    Count spread; /* of the totals */
    gboolean has_moved;
} Changes;

/* Names the profiles and their builds, and gives the total. */
void changes_begin(Changes *changes);

/* `filter` may be NULL, and `limit` 0 for none. Returns the first row, or NULL if none moved. */
const Change *changes_add(Changes *changes, const Comparison *comparison, const Filter *filter,
                          guint limit);
void changes_add_payers(Changes *changes, const Comparison *payers, const char *helper,
                        guint limit);

/* Ends with a sentence or two on the largest change, and frees what changes_begin() made. */
void changes_end(Changes *changes);

/* "old", "new" or "[3]". The caller frees it. */
char *changes_label(guint profile, guint n_profiles);

#endif
