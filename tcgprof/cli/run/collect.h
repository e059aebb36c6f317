/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The last step of a run: gathering its files into one profile. */
#ifndef TCGPROF_RUN_COLLECT_H
#define TCGPROF_RUN_COLLECT_H

#include "format/read.h"
#include "run/run.h"

/*
 * The sum of all the files of a finished run, with the run's own ending. If there is none, the
 * error holds what Valgrind said.
 */
Profile *run_profile(const Run *run, ReadFlags flags, GError **error);

/*
 * Saves that sum as one file, atomically. A run with only one file is saved byte for byte. `sum` is
 * NULL unless the caller has read it already.
 */
gboolean run_save(const Run *run, const Profile *sum, const char *path, GError **error);

#endif
