/* A hash table whose keys are three words: pointers or numbers. It does not own its values. */
#ifndef TCGPROF_BASE_TUPLE_TABLE_H
#define TCGPROF_BASE_TUPLE_TABLE_H

#include <glib.h>

typedef struct Triple {
    guint64 words[3];
} Triple;

#define TRIPLE(a, b, c) (&(Triple){{(guintptr)(a), (guintptr)(b), (guintptr)(c)}})

/* Look up with g_hash_table_lookup(table, TRIPLE(a, b, c)). */
GHashTable *triple_table_new(void);
GHashTable *triple_table_new_owning(void); /* this one frees its values, with g_free() */
void triple_table_insert(GHashTable *table, const Triple *key, gpointer value);

/* This one neither copies nor frees its keys: fill it with g_hash_table_insert(). */
GHashTable *triple_table_new_borrowing(void);

#endif
