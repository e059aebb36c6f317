/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Adding an event that perf has sampled to a profile that was read with its sites and stacks.
 * Add the samples to sites and contexts, and end with sampled_finish().
 */
#ifndef TCGPROF_FORMAT_SAMPLED_H
#define TCGPROF_FORMAT_SAMPLED_H

#include "format/profile.h"

/* The row for the time of generated code whose guest function is not known. */
#define NAME_JIT_UNSPLIT NAME_JIT_PREFIX "(not split)"

/* The index of the event, which is added with no cost if it is new; or -1 if there is no room. */
int sampled_event(Profile *profile, const char *name);

/* Adds to a site's self cost. */
void sampled_add(Profile *profile, FunctionFile *portion, guint site, guint event, Count cost);

/* Appends a site with no cost, and returns its index. */
guint sampled_new_site(Profile *profile, FunctionFile *portion, guint64 address, Function *callee);

/* Gives each call, and its sites, what the contexts have of the event. */
void sampled_finish(Profile *profile, guint event, Count n_samples);

/* An amount that is being divided, with nothing lost to rounding. */
typedef struct Division {
    Count amount;
    Count weight; /* of all the parts that are still to be taken */
} Division;

/* If no weight is left, the next part gets all. */
Count division_take(Division *division, Count weight);

#endif
