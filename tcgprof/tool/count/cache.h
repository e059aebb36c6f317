/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Callgrind's model of the caches, for --cache-sim=yes: two first-level caches over one last level,
 * each dropping its least recently used line. A write is treated as a read.
 */
#ifndef TCGPROF_COUNT_CACHE_H
#define TCGPROF_COUNT_CACHE_H

#include "base/options.h"

typedef struct {
    Addr *lines; /* by set, most recently used first */
    UInt ways;
    UInt line_bits;
    Addr set_mask;
} Cache;

extern Cache caches[CACHE_KINDS];

/* Returns the size of the shortest line. */
UInt cache_start(void);

void cache_simulate_fetch(Addr address, UWord bytes, ULong *counters);
void cache_simulate_access(Addr address, UWord bytes, ULong *counters);

#endif
