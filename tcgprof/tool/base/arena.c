/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/arena.h"

#define CHUNK_BYTES (128 << 10)

void *arena_take(Arena *arena, SizeT size)
{
    tl_assert(size % sizeof(UWord) == 0);
    if (size > arena->room) {
        arena->room = MAX(size, CHUNK_BYTES);
        arena->next = VG_(calloc)("tcgprof.arena", arena->room, 1);
        list_add(&arena->chunks, arena->next);
    }
    arena->next += size;
    arena->room -= size;
    arena->bytes += size;
    return arena->next - size;
}

void arena_clear(Arena *arena)
{
    for (Word i = 0; i < array_size(arena->chunks); i++) {
        VG_(free)(list_at(arena->chunks, i));
    }
    array_free(arena->chunks);
    *arena = (Arena){0};
}
