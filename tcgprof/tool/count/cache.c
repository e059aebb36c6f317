/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/cache.h"

#define HINTS 4096

typedef struct CacheWay {
    Addr start; /* of its line */
    ULong used; /* when, by `touches` */
} Way;

typedef struct {
    Way *hints[HINTS]; /* by a line's low bits, where such a line was found last */
    Way *ways;         /* set by set */
    UInt way_count;    /* in a set */
    UInt line_bits;
    Addr set_mask;
} Cache;

static Cache caches[CACHE_KINDS];
static ULong touches;

/* Nearly every access hits where the hints say, and takes no branch that is hard to predict. */
static Way *search(Cache *cache, Addr line)
{
    Way *set = cache->ways + (line & cache->set_mask) * cache->way_count;
    Addr start = line << cache->line_bits;
    Way *oldest = set;
    ULong oldest_use = set->used;

    for (Way *way = set; way < set + cache->way_count; way++) {
        if (way->start == start) {
            return way;
        }
        oldest = way->used < oldest_use ? way : oldest;
        oldest_use = MIN(way->used, oldest_use);
    }
    return oldest;
}

static inline Way *touch(Cache *cache, Addr address, Bool *misses)
{
    Addr line = address >> cache->line_bits;
    Addr start = line << cache->line_bits;
    Way *way = cache->hints[line % HINTS];

    if (way->start != start) {
        way = cache->hints[line % HINTS] = search(cache, line);
        *misses |= way->start != start;
    }
    *way = (Way){start, ++touches};
    return way;
}

/* Returns the way of the last line. */
static inline Way *touch_all(Cache *cache, const CacheAccess *access, Bool *misses)
{
    Addr first = access->address - access->bytes_before;
    Addr last = access->address + access->bytes - 1;

    if ((first ^ last) >> cache->line_bits) {
        touch(cache, first, misses);
    }
    return touch(cache, last, misses);
}

static inline void simulate(CacheAccess *access, ULong *slots)
{
    Bool misses = False;

    access->way = touch_all(&caches[access->cache], access, &misses);
    if (misses) {
        misses = False;
        touch_all(&caches[CACHE_LL], access, &misses);
        slots[access->slot]++;
        slots[access->slot + 1] += misses;
    }
}

void cache_simulate(CacheAccess *first, const CacheAccess *last, ULong *slots)
{
    ULong now = touches;

    for (CacheAccess *access = first; access <= last; access++) {
        /* Most go to the same line each time. */
        if (LIKELY(access->address - access->way->start <= access->room)) {
            access->way->used = ++now;
        } else {
            touches = now;
            simulate(access, slots);
            now = touches;
        }
    }
    touches = now;
}

CacheAccess cache_access(CacheKind cache, Addr address, UInt bytes, UInt slot)
{
    return (CacheAccess){address,        caches[cache].ways,
                         slot,           cache,
                         .bytes = bytes, .room = MIN((1U << caches[cache].line_bits) - bytes, 255)};
}

void cache_start(void)
{
    for (UInt kind = 0; kind < CACHE_KINDS; kind++) {
        const CacheGeometry *geometry = &options.caches[kind];
        UInt lines = geometry->size_bytes / geometry->line_bytes;
        Cache *cache = &caches[kind];

        cache->ways = VG_(calloc)("tcgprof.cache", lines, sizeof(Way));
        cache->way_count = geometry->ways;
        cache->line_bits = VG_(log2)(geometry->line_bytes);
        cache->set_mask = lines / geometry->ways - 1;
        for (UInt i = 0; i < HINTS; i++) {
            cache->hints[i] = cache->ways;
        }
    }
}

UInt cache_line_bits(CacheKind kind)
{
    return caches[kind].line_bits;
}

UInt cache_shortest_line_bytes(void)
{
    return 1U << MIN(caches[CACHE_I1].line_bits,
                     MIN(caches[CACHE_D1].line_bits, caches[CACHE_LL].line_bits));
}
