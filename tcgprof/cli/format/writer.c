/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/writer.h"

static guint id_of(GHashTable *ids, gconstpointer item)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(ids, item));
}

void put_name(Writer *writer, const char *key, GHashTable *ids, gconstpointer item,
              const char *name)
{
    guint id = id_of(ids, item);

    if (id) {
        PUT(writer, "%s=(%u)\n", key, id);
        return;
    }
    id = g_hash_table_size(ids) + 1;
    g_hash_table_insert(ids, (gpointer)item, GUINT_TO_POINTER(id));
    PUT(writer, "%s=(%u) %s\n", key, id, name);
}

void put_file(Writer *writer, const char *key, const char *file)
{
    g_autofree char *marked = g_hash_table_contains(writer->guest_paths, file)
                                  ? g_strconcat(NAME_GUEST_PREFIX, file, NULL)
                                  : NULL;

    put_name(writer, key, writer->files, file, marked ? marked : file);
}

void put_costs(Writer *writer, const Count *costs, const char *end)
{
    for (guint i = 0; i < writer->profile->n_events; i++) {
        PUT(writer, " %" PRIu64, costs[i]);
    }
    g_string_append(writer->out, end);
}

void put_row_of(Writer *writer, const char *format, ...)
{
    char table[sizeof(writer->table)];
    va_list arguments;

    va_start(arguments, format);
    g_vsnprintf(table, sizeof(table), format, arguments);
    va_end(arguments);
    if (!g_str_equal(table, writer->table)) {
        RECORD(writer, "%s\n", table);
        g_strlcpy(writer->table, table, sizeof(table));
    }
    g_string_append(writer->out, "#=");
}

guint function_id(const Writer *writer, const Function *function)
{
    return id_of(writer->functions, function);
}

guint file_id(Writer *writer, const char *file)
{
    if (!id_of(writer->files, file)) {
        put_file(writer, "fl", file);
    }
    return id_of(writer->files, file);
}
