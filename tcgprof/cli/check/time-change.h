/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Whether one build takes longer than another, from pairs of runs that were made in turn. */
#ifndef TCGPROF_CHECK_TIME_CHANGE_H
#define TCGPROF_CHECK_TIME_CHANGE_H

#include <glib.h>

/* Fewer pairs than this give no interval. */
#define TIME_FEWEST_PAIRS 5

/* The logarithms of new / old, summed. Zero is empty. */
typedef struct TimePairs {
    guint count;
    double sum;
    double sum_of_squares;
} TimePairs;

/* In percent: the geometric mean of the pairs, and its 95% interval by Student's t. */
typedef struct TimeChange {
    double percent;
    double low;
    double high;
} TimeChange;

void time_pairs_add(TimePairs *pairs, double old_seconds, double new_seconds);

/* Needs TIME_FEWEST_PAIRS. */
TimeChange time_pairs_change(const TimePairs *pairs);

/* Whether more pairs would tell little more. It does not depend on which build seems faster. */
gboolean time_pairs_suffice(const TimePairs *pairs);

/* "slower", "faster" or "cannot tell". */
const char *time_change_finding(TimeChange change);

#endif
