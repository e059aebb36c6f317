/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A hash table whose keys are three words: pointers or numbers. */
#ifndef TCGPROF_BASE_TUPLE_TABLE_H
#define TCGPROF_BASE_TUPLE_TABLE_H

#include <glib.h>

typedef struct Tuple {
    guint64 words[3];
} Tuple;

#define TUPLE(a, b, c) (&(Tuple){{(guintptr)(a), (guintptr)(b), (guintptr)(c)}})

/* Look up with g_hash_table_lookup(table, TUPLE(a, b, c)). */
GHashTable *tuple_table_new(GDestroyNotify free_value);
void tuple_table_insert(GHashTable *table, const Tuple *key, gpointer value);

/* This one neither copies nor frees its keys: fill it with g_hash_table_insert(). */
GHashTable *tuple_table_new_borrowing(void);

#endif
