/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * /proc/self/maps as the program sees it: its own mappings, which Valgrind places the same way in
 * every run, and one fixed line for each of the three areas that Valgrind keeps for itself.
 */
#ifndef TCGPROF_REPEAT_PIN_MAPS_H
#define TCGPROF_REPEAT_PIN_MAPS_H

#include "base/support.h"

/* Appends that text to `out`, given the kernel's, which it overwrites. */
void maps_rewrite(XArray *out, HChar *real);

#endif
