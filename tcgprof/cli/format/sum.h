/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Adding profiles up: the processes, threads or dumps of a run, or several runs. */
#ifndef TCGPROF_FORMAT_SUM_H
#define TCGPROF_FORMAT_SUM_H

#include "format/profile.h"

/*
 * A new profile with every event of any of `parts` (Profile, at least one). The command comes from
 * the first part, and the setup from the first that is QEMU. The sum is reproducible only if each
 * part is. Processes keep the order of the parts, and their own totals; those of one program share
 * all else. Fails if a total overflows.
 */
Profile *profile_sum(const GPtrArray *parts, GError **error);

/* Frees `profile`, and gives one in which the functions that were given one name are one. */
Profile *profile_join_renamed(Profile *profile);

#endif
