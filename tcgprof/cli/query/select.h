/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Leaving in only some of a profile's cost: `--where KEY=PATTERN` and `--within FUNCTION`. */
#ifndef TCGPROF_QUERY_SELECT_H
#define TCGPROF_QUERY_SELECT_H

#include "query/rows.h"

typedef struct Selection {
    GArray *conditions;        /* Condition, with the names of real keys; all must hold */
    const char *const *within; /* names of functions, ending in NULL; all must be on the stack */
} Selection;

static inline gboolean selection_is_empty(const Selection *selection)
{
    return selection->conditions->len == 0 && !selection->within[0];
}

/*
 * From now on, every grouping of each profile leaves out the rest, and its totals are those of what
 * is left. If its stacks can tell what that is, they are narrowed too. Fails if a pattern or a name
 * matches nothing in any of the profiles.
 */
gboolean selection_apply(const Selection *selection, const GPtrArray *profiles, GError **error);

/* Fails if the profile has a selection that its stacks do not follow. */
gboolean selection_require_stacks(const Profile *profile, GError **error);

/* The dimensions that a profile's selection needs. `cause` is as for keys_need(). */
guint selection_needs(const Profile *profile, const char **cause);

/* Tests rows against a profile's conditions. */
typedef struct Sieve Sieve;

Sieve *sieve_new(const Profile *profile, GError **error);
gboolean sieve_passes(Sieve *sieve, const Row *row);
void sieve_free(Sieve *sieve);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sieve, sieve_free)

#endif
