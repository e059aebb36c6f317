/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes everything counted so far. docs/profile-format.md describes the file. */
#ifndef TCGPROF_OUTPUT_PROFILE_H
#define TCGPROF_OUTPUT_PROFILE_H

#include "base/support.h"

typedef struct {
    const HChar *process; /* "first", "fork" or "exec" */
    const HChar *ended;   /* such as "exit 0" */
    const HChar *trigger;
    UInt part;
} DumpInfo;

/*
 * Writes one file, or with --separate-threads=yes one for each thread, and adds their paths to
 * `written`. With a NULL path they go to the channel. Says what went wrong, and returns False, if
 * it cannot.
 */
Bool profile_write(const HChar *path, const DumpInfo *dump, XArray **written);

#endif
