/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last step of a run: gathering what its processes sent into one profile. */
#ifndef TCGPROF_RUN_COLLECT_H
#define TCGPROF_RUN_COLLECT_H

#include "format/read.h"
#include "run/fold.h"
#include "run/run.h"

/*
 * The sum of all the profiles of a finished run, with the run's own ending. If there is none, the
 * error holds what Valgrind said.
 */
Profile *run_profile(const Run *run, ReadFlags flags, GError **error);

/* Saves that sum as one file, atomically. A run with only one profile is saved byte for byte. */
gboolean run_save(const Run *run, const char *path, GError **error);

/* A change to a profile that has its sites. `apply` takes it over, and gives the changed one. */
typedef struct ProfileEdit {
    Profile *(*apply)(Profile *profile, gpointer data);
    gpointer data;
} ProfileEdit;

/*
 * As run_save(), but if `path` cannot be written it saves elsewhere, and the error says where.
 * `edit` can be NULL. If the run has a profile at all, `profile`
 * gets it, perhaps without stacks, and the caller frees it.
 */
gboolean run_save_somewhere(const Run *run, const char *path, const ProfileEdit *edit,
                            Profile **profile, GError **error);

#endif
