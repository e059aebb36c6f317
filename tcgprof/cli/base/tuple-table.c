/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/tuple-table.h"

#include <string.h>

static guint tuple_hash(gconstpointer key)
{
    const Tuple *tuple = key;
    guint64 hash = 0;

    for (guint i = 0; i < G_N_ELEMENTS(tuple->words); i++) {
        hash = (hash ^ tuple->words[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

static gboolean tuple_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Tuple)) == 0;
}

GHashTable *tuple_table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(tuple_hash, tuple_equal, g_free, free_value);
}

GHashTable *tuple_table_new_borrowing(void)
{
    return g_hash_table_new(tuple_hash, tuple_equal);
}

void tuple_table_insert(GHashTable *table, const Tuple *key, gpointer value)
{
    g_hash_table_insert(table, g_memdup2(key, sizeof(*key)), value);
}

void tuple_table_insert_in(Arena *arena, GHashTable *table, const Tuple *key, gpointer value)
{
    g_hash_table_insert(table, memcpy(arena_alloc(arena, sizeof(*key)), key, sizeof(*key)), value);
}
