/* SPDX-License-Identifier: GPL-2.0-or-later */
/* This process's files: what they are called, and when each is written. No cost is in two. */
#ifndef TCGPROF_CONTROL_DUMP_H
#define TCGPROF_CONTROL_DUMP_H

#include "base/options.h"

/* The status of a run whose profile could not be written. */
#define STATUS_NOT_WRITTEN 125

/* Refuses a path that cannot be written. */
void dump_start(void);

/* Writes the next numbered file, and zeroes the counts. */
void dump_part(const HChar *trigger);

/* Writes the counts so far, and changes nothing. */
Bool dump_snapshot(const HChar *file);

/* Writes the process's last file. False if that, or an earlier one, could not be written. */
Bool dump_last(const HChar *ended);

void dump_print_summary(void);

void dump_forked(void);
void dump_before_exec(Inherited *inherited);

/* Whether this process came from a fork under the tool, even if it has executed another since. */
Bool dump_is_of_child(void);

#endif
