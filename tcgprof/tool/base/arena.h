/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Memory for many small objects that go all at once. Valgrind's own allocator spends more time on
 * each than counting does, and adds a header to it.
 */
#ifndef TCGPROF_BASE_ARENA_H
#define TCGPROF_BASE_ARENA_H

#include "base/support.h"

/* All zero when empty. */
typedef struct {
    XArray *chunks;
    UChar *next;
    SizeT room;
    SizeT bytes; /* handed out */
} Arena;

/* Zeroed. `size` is a multiple of a word's. */
void *arena_take(Arena *arena, SizeT size);
void arena_clear(Arena *arena);

#endif
