/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Many small blocks that are freed together. A zeroed Arena is an empty one. */
#ifndef TCGPROF_BASE_ARENA_H
#define TCGPROF_BASE_ARENA_H

#include <glib.h>

typedef struct Arena {
    GSList *slabs; /* the latest first */
    gsize slab_bytes;
    gsize used_bytes; /* of the latest */
} Arena;

/* Zeroed memory, aligned to 8 bytes. */
gpointer arena_alloc(Arena *arena, gsize bytes);
void arena_clear(Arena *arena);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)

#endif
