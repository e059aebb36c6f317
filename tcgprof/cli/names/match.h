/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Names that hold across builds, for functions that have no symbol in some of them. pairs.c pairs
 * each profile's functions with the next one's, and a chain of pairs is a Match.
 *
 * A match takes a symbol's name if any build has one. Otherwise it is named by where it hangs:
 * "f > callee 1" is the costliest nameless function that f calls, and "f > callee 1.2" is the
 * second that this calls. A Matching must not outlive its profiles.
 */
#ifndef TCGPROF_NAMES_MATCH_H
#define TCGPROF_NAMES_MATCH_H

#include "format/profile.h"

#define INFERRED_MARK " (inferred)"

typedef struct Match {
    const char *name;
    gboolean is_whole;           /* a profile that has no function here surely lacks it */
    const Function *functions[]; /* one per profile, or NULL; at least one has no symbol */
} Match;

gboolean profiles_share_build(const Profile *a, const Profile *b);

typedef struct Matching Matching;

/* NULL if all are of one build, where an offset is name enough. */
Matching *matching_new(Profile *const *profiles, guint n_profiles);
void matching_free(Matching *matching);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matching, matching_free)

/* NULL if the function is in no match, or `matching` is NULL. */
const Match *matching_find(const Matching *matching, const Function *function);

/* Whether its name must not be compared: a stripped build may have it too, but unmatched. */
gboolean matching_hides(const Matching *matching, const Function *function);

/*
 * In a series, some builds may have a function under its name while a stripped one has it
 * unmatched. This gives that name; or NULL for any other function, or for only two profiles.
 */
const char *matching_partial_name(const Matching *matching, const Function *function);
gboolean matching_is_stripped(const Matching *matching, const Profile *profile);

/* The number that a line of one of the profiles has in the last; or 0 if it was removed. */
guint64 matching_line(const Matching *matching, const Profile *profile, const char *file,
                      guint64 line);

/* Every Match, the costliest first. */
const GPtrArray *matching_list(const Matching *matching);

#endif
