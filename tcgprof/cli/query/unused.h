/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The functions in which no instruction ran. A function is one of the source: its clones, its cold
 * part and its inlined copies are all it, and it is used if any of them ran.
 */
#ifndef TCGPROF_QUERY_UNUSED_H
#define TCGPROF_QUERY_UNUSED_H

#include "format/profile.h"

typedef struct ObjectFunction {
    char *name;
    char *file; /* of its source, or NULL */
    guint64 line;
    const char *object;
    Count bytes; /* of all its copies */
    gboolean ran;
    gboolean is_external; /* as a helper must be */
} ObjectFunction;

/*
 * Adds every function of a host object or a guest's file to `functions`, which must free them with
 * object_function_free(). The profile was read with READ_SITES. Where it cannot tell, a function
 * counts as used, and `warnings` says so.
 */
gboolean unused_survey(const Profile *profile, const char *object, gboolean is_guest,
                       GPtrArray *functions, GPtrArray *warnings, GError **error);

void object_function_free(gpointer function);

#endif
