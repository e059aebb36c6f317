/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The report that `diff` prints: a total and then sections, with only the rows that moved.
 * People get a table for each section. Programs get one table, with a `section` column.
 */
#ifndef TCGPROF_REPORT_CHANGES_H
#define TCGPROF_REPORT_CHANGES_H

#include "analysis/compare.h"
#include "analysis/filter.h"
#include "table/table.h"

typedef struct Changes {
    Profile *const *profiles;
    guint n_profiles;
    const char *event;
    Format format;
    FILE *out;
    Table *data; /* for programs */
    gboolean has_moved;
} Changes;

/* Names the profiles and their builds, and gives the total. */
Changes *changes_begin(Profile *const *profiles, guint n_profiles, const char *event, Format format,
                       FILE *out);

/* `filter` may be NULL, and `limit` 0 for none. Returns the first row, or NULL if none moved. */
const Change *changes_add(Changes *changes, const Comparison *comparison, const Filter *filter,
                          guint limit);
void changes_add_payers(Changes *changes, const Comparison *payers, const char *helper,
                        guint limit);

/* Ends with a sentence or two on the largest change. */
void changes_end(Changes *changes);
void changes_free(Changes *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Changes, changes_free)

/* Instead of all that: which functions without symbols were matched, each with its self cost. */
void changes_write_matches(Profile *const *profiles, guint n_profiles, Format format, FILE *out);

#endif
