/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Two or more profiles side by side, grouped alike and matched across builds.
 * A Comparison owns its rows, and must not outlive its profiles.
 */
#ifndef TCGPROF_COMPARE_COMPARE_H
#define TCGPROF_COMPARE_COMPARE_H

#include "query/group.h"
#include "names/setup.h"

typedef struct Change {
    const char *key;
    const char *name; /* name, where and group are those of the last profile that has the row */
    const char *where;
    const Group *group;
    Count *cost;  /* one per profile; 0 where the row is absent */
    Count *calls; /* likewise */
    Count *time;  /* likewise; zeros unless the profiles have Time */
    /* In a series: the profile may have this function among those without a name. Or NULL. */
    gboolean *is_unknown;
    gboolean is_incomparable; /* it holds other functions in each profile */
    gint64 delta;             /* the last known cost less the first */
    Count spread;             /* the largest cost less the smallest */
    const Match *match;       /* if the row rests on one, and so is inferred */
} Change;

typedef struct Comparison {
    guint n_profiles;
    GPtrArray *changes;   /* Change: every row, moved or not; the largest spread first */
    GPtrArray *groupings; /* Grouping, one per profile */
    Matching *matching;   /* NULL unless the rows are functions of several builds */
    Arena arena;          /* holds the changes */
} Comparison;

/* Fails if a profile lacks `event` or what `by` needs. */
Comparison *comparison_new(Profile *const *profiles, guint n_profiles, const Key *by,
                           const char *event, GError **error);

/* The guest functions behind the row of `rows` with this key. Its rows have no groups. */
Comparison *comparison_new_shares(const Comparison *rows, const char *key, const char *event);

void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

static inline gboolean change_is_known(const Change *change, guint profile)
{
    return !change->is_unknown || !change->is_unknown[profile];
}

/* The cost in the first profile that is known to have this one. */
Count change_first_cost(const Change *change, guint n_profiles);

/* Works out the delta and the spread from the costs. */
void change_measure(Change *change, guint n_profiles);

/*
 * The part of a change in cost that comes from the number of calls, at the old cost per call.
 * The rest comes from costlier or cheaper calls.
 */
gint64 change_from_calls(Count old_cost, Count old_calls, Count new_cost, Count new_calls);

#endif
