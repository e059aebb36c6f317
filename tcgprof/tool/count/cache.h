/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Callgrind's model of the caches, for --cache-sim=yes: two first-level caches over one last level,
 * each dropping its least recently used line. A write is treated as a read.
 */
#ifndef TCGPROF_COUNT_CACHE_H
#define TCGPROF_COUNT_CACHE_H

#include "base/options.h"

/* One place in the code that fetches or accesses memory. Its engine sets `address` each time. */
typedef struct {
    Addr address;
    struct CacheWay *way; /* where its line was last time */
    UInt slot : 26;       /* counts its misses at the first level, and the next those at the last */
    UInt cache : 2;       /* CACHE_I1 or CACHE_D1 */
    UInt bytes_before : 4; /* of a fetch that really begins in the line which was fetched last */
    UChar bytes;
    UChar room;      /* it can begin this far into a line, and still end there */
    UShort position; /* for the engine's own use */
} CacheAccess;

CacheAccess cache_access(CacheKind cache, Addr address, UInt bytes, UInt slot);

void cache_start(void);
UInt cache_line_bits(CacheKind kind);
UInt cache_shortest_line_bytes(void);

/* Simulates the accesses from `first` to `last`. It calls nothing in the core. */
void cache_simulate(CacheAccess *first, const CacheAccess *last, ULong *slots);

#endif
