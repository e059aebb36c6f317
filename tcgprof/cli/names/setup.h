/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How two runs were set up differently. */
#ifndef TCGPROF_NAMES_SETUP_H
#define TCGPROF_NAMES_SETUP_H

#include "format/profile.h"

#define SETUP_OPTIONS "options"
#define SETUP_ENVIRONMENT "environment" /* one digest of it all */
#define SETUP_VARIABLES "variables"     /* "NAME=DIGEST ...", which early profiles lack */

/* One sentence for each way other than the program's build. The array frees its text. */
GPtrArray *setup_differences(const Profile *old, const Profile *new);

/*
 * A sentence that names the variables in which two SETUP_VARIABLES differ; NULL if either is NULL
 * or none does. The caller frees it.
 */
char *variables_difference(const char *old, const char *new);

/* Whether it has a guest file with the same code, under any name. */
gboolean profile_has_guest_code(const Profile *profile, const GuestFile *wanted);

/* These take SETUP_OPTIONS, or NULL. The first gives the options that record in the same way. */
char **setup_tool_options(const char *setting);
gboolean setup_counts_rep_once(const char *setting);

#endif
