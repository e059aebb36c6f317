/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A grouping as the table that `top` prints: each key has its own columns. */
#ifndef TCGPROF_REPORT_RANKING_H
#define TCGPROF_REPORT_RANKING_H

#include "analysis/filter.h"
#include "table/table.h"

typedef struct Ranking {
    const Grouping *grouping;         /* sorted */
    guint events[PROFILE_MAX_EVENTS]; /* the first is ranked; each has a column */
    guint n_events;
    gboolean with_inclusive; /* self and inclusive cost side by side */
    const Filter *filter;
    guint limit; /* of rows; 0 for none */
} Ranking;

/* Whether self and inclusive cost differ, and are both known, for this key. */
gboolean ranking_has_inclusive(GroupBy by);

/* `kept` gets the cost of all rows that pass the filter, shown or not. */
Table *ranking_to_table(const Ranking *ranking, Count *kept);

#endif
