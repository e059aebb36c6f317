/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of a sum share. */
#ifndef TCGPROF_FORMAT_ADDER_H
#define TCGPROF_FORMAT_ADDER_H

#include "format/build.h"

/* The state of adding one part after another to a sum. */
typedef struct Adder {
    Profile *sum;
    GHashTable *sites;    /* FunctionFile, address, callee and line -> index in its sites + 1 */
    GHashTable *contexts; /* parent, function, phase -> Context */
    GHashTable *tbs;      /* function, address, length -> Tb */

    const Profile *part;
    guint events[PROFILE_MAX_EVENTS]; /* the sum's index of each of the part's events */
    Function **functions;             /* the sum's, by the part's index */
} Adder;

static inline void add_costs(const Adder *adder, Count *sum, const Count *costs)
{
    for (guint i = 0; i < adder->part->n_events; i++) {
        sum[adder->events[i]] = count_sum(sum[adder->events[i]], costs[i]);
    }
}

static inline const char *intern(const Adder *adder, const char *text)
{
    return profile_intern(adder->sum, text);
}

static inline Function *same_function(const Adder *adder, const Function *function)
{
    return function ? adder->functions[function->index] : NULL;
}

#endif
