/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `top --by KEY,profile`: the rows of several profiles beside each other. It is no comparison. */
#ifndef TCGPROF_REPORT_SIDE_BY_SIDE_H
#define TCGPROF_REPORT_SIDE_BY_SIDE_H

#include "compare/compare.h"
#include "query/filter.h"
#include "table/table.h"

/*
 * The `limit` costliest rows, or all for 0. People get columns for each profile, and programs a row
 * for each. It sorts the comparison's rows.
 */
Table *side_by_side_table(Comparison *comparison, const char *event, const Filter *filter,
                          guint limit, Format format);

#endif
