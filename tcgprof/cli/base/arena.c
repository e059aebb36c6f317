/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/arena.h"

#include <sys/mman.h>

#define FIRST_SLAB_BYTES ((gsize)16 << 10)
#define LARGEST_SLAB_BYTES ((gsize)32 << 20)
#define HUGE_PAGE_BYTES ((gsize)2 << 20)

static void add_slab(Arena *arena, gsize least_bytes)
{
    gsize bytes = CLAMP(4 * arena->slab_bytes, FIRST_SLAB_BYTES, LARGEST_SLAB_BYTES);

    bytes = MAX(bytes, least_bytes);
    char *slab = g_malloc0(bytes);
    gsize skipped = -(guintptr)slab % HUGE_PAGE_BYTES;

    /* With small pages, faults are a sixth of the time that it takes to read a boot. */
    if (skipped + HUGE_PAGE_BYTES <= bytes) {
        madvise(slab + skipped, (bytes - skipped) & -HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    }
    *arena = (Arena){g_slist_prepend(arena->slabs, slab), bytes, 0};
}

gpointer arena_alloc(Arena *arena, gsize bytes)
{
    bytes += -bytes % 8;
    if (!arena->slabs || arena->used_bytes + bytes > arena->slab_bytes) {
        add_slab(arena, bytes);
    }
    arena->used_bytes += bytes;
    return (char *)arena->slabs->data + arena->used_bytes - bytes;
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->slabs, g_free);
    *arena = (Arena){0};
}
