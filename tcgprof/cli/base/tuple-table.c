#include "base/tuple-table.h"

#include <string.h>

static guint triple_hash(gconstpointer key)
{
    const Triple *triple = key;
    guint64 hash = 0;

    for (guint i = 0; i < G_N_ELEMENTS(triple->words); i++) {
        hash = (hash ^ triple->words[i]) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (guint)hash;
}

static gboolean triple_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, sizeof(Triple)) == 0;
}

GHashTable *triple_table_new(void)
{
    return g_hash_table_new_full(triple_hash, triple_equal, g_free, NULL);
}

GHashTable *triple_table_new_owning(void)
{
    return g_hash_table_new_full(triple_hash, triple_equal, g_free, g_free);
}

GHashTable *triple_table_new_borrowing(void)
{
    return g_hash_table_new(triple_hash, triple_equal);
}

void triple_table_insert(GHashTable *table, const Triple *key, gpointer value)
{
    g_hash_table_insert(table, g_memdup2(key, sizeof(*key)), value);
}
