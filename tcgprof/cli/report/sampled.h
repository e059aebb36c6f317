/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Figures that were sampled, as reports show them: each with its 95% margin of error. */
#ifndef TCGPROF_REPORT_SAMPLED_H
#define TCGPROF_REPORT_SAMPLED_H

#include "format/profile.h"
#include "table/table.h"

/* An event as a report sees it. These functions take counted ones too, whose period is 0. */
typedef struct Sampling {
    Count period;
    gboolean is_time;
} Sampling;

/* The longest period among the profiles. */
Sampling sampling_of(Profile *const *profiles, guint n_profiles, const char *event);
Sampling sampling_in(const Profile *profile, guint event);

double sampling_margin(Sampling sampling, Count cost);

/* People get no figure from these for too few samples. Programs get the cost all the same. */
void table_add_cost(Table *table, Sampling sampling, Count cost);
void table_add_cost_share(Table *table, Sampling sampling, Count cost, Count total);
void table_add_cost_change(Table *table, Sampling sampling, Count old, Count new);

/* The index of Time, if a report of `event` is to show it too; or -1. It goes beside Ir. */
int time_beside(const Profile *profile, guint event);

typedef struct TimeRow {
    Count ir;
    Count time;
    gboolean is_entry_or_exit; /* of a TB, whose samples count for a guest instruction */
} TimeRow;

/* Time, its share, the time for each instruction, and a mark if the two shares differ much. */
#define TIME_COLUMNS 5
void time_add_columns(Table *table);
void time_add_cells(Table *table, const Profile *profile, TimeRow row, TimeRow whole);

/* Says, for people, how to read the figures of a sampled event. */
void sampling_write_note(const Profile *profile, guint event, Format format, FILE *out);

#endif
