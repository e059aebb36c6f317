/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The report that `diff` prints: a total and then sections, with only the rows that moved.
 * People get a table for each section. Programs get one table, with a `section` column.
 */
#ifndef TCGPROF_REPORT_CHANGES_H
#define TCGPROF_REPORT_CHANGES_H

#include "compare/explain.h"
#include "query/filter.h"
#include "report/change-table.h"

/* Names the profiles and their builds, and gives the total. */
void changes_begin(Changes *changes);

/* `filter` may be NULL, and `limit` 0 for none. Returns the first row, or NULL if none moved. */
const Change *changes_add(Changes *changes, const Comparison *comparison, const Filter *filter,
                          guint limit);
void changes_add_payers(Changes *changes, const Comparison *payers, const char *helper,
                        guint limit);

/* The sentence or two on the largest change, or NULL. `matching` is the profiles', or NULL. */
Explanation *changes_explain(const Changes *changes, const Matching *matching);

/* Ends, with the explanation if there is one, and frees what changes_begin() made. */
void changes_end(Changes *changes, const Explanation *explanation);

#endif
