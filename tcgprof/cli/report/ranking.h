/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A grouping as the table that `top` prints: each key has its own columns. */
#ifndef TCGPROF_REPORT_RANKING_H
#define TCGPROF_REPORT_RANKING_H

#include "query/filter.h"
#include "table/table.h"

typedef struct Ranking {
    const Grouping *grouping;         /* ranked */
    guint events[PROFILE_MAX_EVENTS]; /* the first is ranked; each has a column */
    guint n_events;
    gboolean with_inclusive; /* self and inclusive cost side by side */
    const Filter *filter;
    guint limit;            /* of rows; 0 for none */
    const KeyColumn *order; /* the column to sort by, or NULL to keep the grouping's order */
    GPtrArray *listed;      /* if not NULL, gets the Group of each row */
} Ranking;

/* Whether self and inclusive cost differ, and are both known, for this key. */
gboolean ranking_has_inclusive(const Key *by);

/* The column with this key or title, or NULL. "calls" is also what stands in for them. */
const KeyColumn *ranking_find_column(const Key *by, const char *name);

/* Some columns depend on the event, or on what was recorded. */
gboolean ranking_shows(const Ranking *ranking, const KeyColumn *column);

/* The names that ranking_find_column() finds, with commas between. The caller frees them. */
char *ranking_column_names(const Key *by);

/* The index of Time, if the table shows it beside Ir; or -1. */
int ranking_time(const Ranking *ranking);

/* `kept` gets the cost of all rows that pass the filter, shown or not. */
Table *ranking_to_table(const Ranking *ranking, Count *kept);

/* These say what --where and --within left in, if they were given: for people, and in JSON. */
void selection_label_write(const Profile *profile, Format format, FILE *out);
void selection_label_add(const Profile *profile, json_t *document);

#endif
