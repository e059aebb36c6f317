/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much a benchmark's count may rise: "0.1%", "5000 Bc", "0.5% without init translate". */
#ifndef TCGPROF_CHECK_LIMIT_H
#define TCGPROF_CHECK_LIMIT_H

#include "format/events.h"
#include "format/profile.h"

typedef struct Limit {
    gboolean is_relative;
    Count amount; /* a count, or millionths of a percent */
    guint event;
    gboolean is_of_time;   /* CPU time is judged, and `event` is only shown */
    guint excluded_phases; /* a bit for each Phase */
    Count units;           /* if not 0, counts are of so many units of work, and `amount` of one */
    gboolean simulates; /* its suite names CEst, so its baseline was made with both simulations */
} Limit;

#define LIMIT_UNITS_PER_PERCENT 1000000
#define LIMIT_DEFAULT ((Limit){.is_relative = TRUE, .amount = LIMIT_UNITS_PER_PERCENT / 10})

/* Changes the parts of `limit` that `text` gives: [AMOUNT] [EVENT] [without PHASE...|nothing]. */
gboolean limit_parse(Limit *limit, const char *text, GError **error);

const char *limit_event_name(const Limit *limit);

/* Whether it leaves out the phase of this name. */
gboolean limit_excludes(const Limit *limit, const char *phase_name);

/* Adds the tool's options that count its event. */
void limit_add_options(const Limit *limit, GStrvBuilder *options);

/* How far `count` is above `over`, or 0. */
static inline Count count_excess(Count count, Count over)
{
    return count - MIN(count, over);
}

/* Whether a rise or fall of `change` from `old` is more than the limit. The test is exact. */
gboolean limit_exceeded(const Limit *limit, Count old, Count change);

/* In the form that limit_parse() reads. The caller frees it. */
char *limit_to_text(const Limit *limit);

#endif
