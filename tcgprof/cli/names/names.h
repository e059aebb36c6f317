/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Function names: matching them across builds, and finding the ones a user means. */
#ifndef TCGPROF_NAMES_NAMES_H
#define TCGPROF_NAMES_NAMES_H

#include "format/profile.h"

/*
 * `name` without what compilers and Callgrind append: .isra.0, .constprop.1, .part.2, .cold, '2.
 * The caller frees it.
 */
char *portable_name(const char *name);

/* Whether this is host code without a symbol: FILE+0xOFFSET, or Callgrind's bare address. */
gboolean function_is_unnamed(const Function *function);

/* Every Function that `is_wanted`, or all if that is NULL, by inclusive cost from the largest. */
GPtrArray *functions_by_cost(const Profile *profile, gboolean (*is_wanted)(const Function *));

/*
 * The functions that `name` means, costliest first: those called exactly that, else those that are
 * with a compiler's suffix or a source, else FILE:NAME, else NAME@ANYTHING, else the guest's
 * jit:NAME. If there is none, the error suggests a spelling.
 */
GPtrArray *profile_find_functions(const Profile *profile, const char *name, GError **error);

#endif
