/* SPDX-License-Identifier: GPL-2.0-or-later */
/* `diff --brief`: a comparison in a few short lines, for a commit message. */
#ifndef TCGPROF_REPORT_BRIEF_H
#define TCGPROF_REPORT_BRIEF_H

#include "compare/compare.h"
#include "compare/explain.h"
#include "query/filter.h"
#include "report/change-table.h"

/* `explanation` can be NULL. */
void brief_write(const Changes *changes, const Comparison *rows, const Filter *filter,
                 const Explanation *explanation);

#endif
