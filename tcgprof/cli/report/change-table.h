/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The columns and rows of the tables that `diff` prints. changes.c chooses the rows. */
#ifndef TCGPROF_REPORT_CHANGE_TABLE_H
#define TCGPROF_REPORT_CHANGE_TABLE_H

#include "compare/compare.h"
#include "report/sampled.h"
#include "table/table.h"

typedef struct Changes {
    Profile *const *profiles;
    guint n_profiles;
    const char *event;
    const Key *key; /* of the rows that were asked for */
    Format format;
    FILE *out;
    Count units; /* of work, by which two runs differ: see --per; or 0 */

    Sampling sampling; /* of the event; changes_begin() sets these two */
    Sampling time;     /* its period is 0 unless Time is shown beside Ir */

    Table *data;  /* for programs; these three start as zero */
    Count spread; /* of the totals */
    gboolean has_moved;
} Changes;

/* "old", "new" or "[3]". The caller frees it. */
char *changes_label(guint profile, guint n_profiles);

/* One table for every section, which is to be changes->data. */
Table *change_table_for_programs(const Changes *changes);
void change_table_add_data(const Changes *changes, const Key *section, const Change *change);

/* A table for one section; a row; and a last row for the `n_rows` that are left out. */
Table *change_table_for_people(const Changes *changes, const Key *section);
void change_table_add_row(Table *table, const Changes *changes, const Key *section,
                          const Change *change);
void change_table_add_rest(Table *table, const Changes *changes, guint n_rows, gint64 delta);

#endif
