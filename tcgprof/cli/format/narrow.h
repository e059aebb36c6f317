/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cutting a profile down to some of its stacks, as if nothing else had been counted. */
#ifndef TCGPROF_FORMAT_NARROW_H
#define TCGPROF_FORMAT_NARROW_H

#include "format/profile.h"

/*
 * Keeps the cost of each context for which `is_wanted`, by its index, is set. Those that lead to
 * them stay too, with no cost. The totals, phases, functions and calls are worked out again.
 *
 * Stacks do not say which of a function's lines ran. So one that lost some of its cost loses its
 * lines and inlined functions, and has `unsplit` for their names. The other records stay whole.
 */
void profile_narrow(Profile *profile, const gboolean *is_wanted, const char *unsplit);

#endif
