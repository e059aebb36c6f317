/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table whose keys are three words: pointers or numbers. */
#ifndef TCGPROF_BASE_TUPLE_TABLE_H
#define TCGPROF_BASE_TUPLE_TABLE_H

#include "base/arena.h"

typedef struct Tuple {
    guint64 words[3];
} Tuple;

#define TUPLE(a, b, c) (&(Tuple){{(guintptr)(a), (guintptr)(b), (guintptr)(c)}})

/* Look up with g_hash_table_lookup(table, TUPLE(a, b, c)). */
GHashTable *tuple_table_new(GDestroyNotify free_value);
void tuple_table_insert(GHashTable *table, const Tuple *key, gpointer value);

/* For a large table: its keys are kept in an arena, best that of its values. */
GHashTable *tuple_table_new_borrowing(void);
void tuple_table_insert_in(Arena *arena, GHashTable *table, const Tuple *key, gpointer value);

#endif
