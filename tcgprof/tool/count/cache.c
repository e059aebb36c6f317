/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/cache.h"

Cache caches[CACHE_KINDS];

static inline Bool misses_line(const Cache *cache, Addr line)
{
    Addr *set = cache->lines + (line & cache->set_mask) * cache->ways;
    Addr moved = line;

    for (UInt way = 0; way < cache->ways; way++) {
        Addr held = set[way];

        set[way] = moved;
        if (held == line) {
            return False;
        }
        moved = held;
    }
    return True;
}

static inline Bool misses(const Cache *cache, Addr address, UWord bytes)
{
    Addr first = address >> cache->line_bits;
    Addr last = (address + bytes - 1) >> cache->line_bits;
    Bool missed = misses_line(cache, first);

    return (last != first && misses_line(cache, last)) || missed;
}

/* `counters` are for misses at the first level, and at the last. */
static inline void simulate(CacheKind kind, Addr address, UWord bytes, ULong *counters)
{
    if (misses(&caches[kind], address, bytes)) {
        counters[0]++;
        counters[1] += misses(&caches[CACHE_LL], address, bytes);
    }
}

void cache_simulate_fetch(Addr address, UWord bytes, ULong *counters)
{
    simulate(CACHE_I1, address, bytes, counters);
}

void cache_simulate_access(Addr address, UWord bytes, ULong *counters)
{
    simulate(CACHE_D1, address, bytes, counters);
}

UInt cache_start(void)
{
    UInt shortest_line_bytes = ~0U;

    for (UInt kind = 0; kind < CACHE_KINDS; kind++) {
        const CacheGeometry *geometry = &options.caches[kind];
        UInt lines = geometry->size_bytes / geometry->line_bytes;

        caches[kind] = (Cache){VG_(calloc)("tcgprof.cache", lines, sizeof(Addr)), geometry->ways,
                               VG_(log2)(geometry->line_bytes), lines / geometry->ways - 1};
        shortest_line_bytes = MIN(shortest_line_bytes, geometry->line_bytes);
    }
    return shortest_line_bytes;
}
