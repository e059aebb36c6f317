/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/table.h"

void *table_intern(Table *table, const void *wanted, SizeT bytes, SizeT more_bytes)
{
    table->index = table->index ? table->index : VG_(HT_construct)("tcgprof.table");

    void *record = VG_(HT_gen_lookup)(table->index, wanted, table->differ);
    if (!record) {
        record = VG_(memcpy)(arena_take(&table->arena, bytes + more_bytes), wanted, bytes);
        VG_(HT_add_node)(table->index, record);
        list_add(&table->all, record);
    }
    return record;
}

Word table_keys_differ(const void *a, const void *b)
{
    return ((const VgHashNode *)a)->key != ((const VgHashNode *)b)->key;
}

void table_clear(Table *table)
{
    table_forget(&table->index);
    array_free(table->all);
    table->all = NULL;
    arena_clear(&table->arena);
}
