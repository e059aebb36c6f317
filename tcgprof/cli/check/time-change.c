/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/time-change.h"

#include <math.h>

/* A spread from fewer pairs than this is too often small by chance. */
#define PAIRS_TO_TRUST_SPREAD 10
#define NARROW_WIDTH_PERCENT 2.0

/* A smaller change is never a finding, which keeps false ones below the interval's own 5%. */
#define SMALLEST_CHANGE_PERCENT 0.5

void time_pairs_add(TimePairs *pairs, double old_seconds, double new_seconds)
{
    double ratio = log(new_seconds / old_seconds);

    pairs->count++;
    pairs->sum += ratio;
    pairs->sum_of_squares += ratio * ratio;
}

/* The 97.5th percentile, by Fisher's series. It is within 0.001 from four degrees of freedom on. */
static double student_t(double degrees)
{
    static const double terms[] = {1.959964, 2.372271, 2.822499, 2.555850, 1.589534};
    double sum = 0;

    for (guint i = G_N_ELEMENTS(terms); i-- > 0;) {
        sum = sum / degrees + terms[i];
    }
    return sum;
}

TimeChange time_pairs_change(const TimePairs *pairs)
{
    double n = pairs->count;
    double mean = pairs->sum / n;
    double variance = MAX(pairs->sum_of_squares - n * mean * mean, 0) / (n - 1);
    double margin = student_t(n - 1) * sqrt(variance / n);

    return (TimeChange){100 * expm1(mean), 100 * expm1(mean - margin), 100 * expm1(mean + margin)};
}

gboolean time_pairs_suffice(const TimePairs *pairs)
{
    if (pairs->count < PAIRS_TO_TRUST_SPREAD) {
        return FALSE;
    }

    TimeChange change = time_pairs_change(pairs);

    return (change.high - change.low) / (1 + change.percent / 100) <= NARROW_WIDTH_PERCENT;
}

const char *time_change_finding(TimeChange change)
{
    return change.low > SMALLEST_CHANGE_PERCENT     ? "slower"
           : change.high < -SMALLEST_CHANGE_PERCENT ? "faster"
                                                    : "cannot tell";
}
