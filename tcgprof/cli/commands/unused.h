/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof top --unused: what never ran? */
#ifndef TCGPROF_COMMANDS_UNUSED_H
#define TCGPROF_COMMANDS_UNUSED_H

#include "query/filter.h"
#include "commands/arguments.h"

/* Prints at most `limit` rows, or all for 0, and gives the exit status. */
int top_unused(Arguments *arguments, const Key *by, const Filter *filter, guint limit);

#endif
