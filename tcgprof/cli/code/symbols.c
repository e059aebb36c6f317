/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/symbols.h"

#include <string.h>

#include "format/profile.h"

/* How many names one c++filt is given, to stay within the kernel's limit on arguments. */
#define DEMANGLE_BATCH 500

/* Of the symbols at one address, the first gives the name. */
static int compare_symbols(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Symbol *a = a_pointer;
    const Symbol *b = b_pointer;
    int order = count_order(a->start, b->start);

    order = order ? order : !*a->name - !*b->name;
    order = order ? order : a->is_label - b->is_label;
    order = order ? order : count_order(a->rank, b->rank);
    return order ? order : strcmp(a->name, b->name);
}

/* Keeps one symbol for each address, and ends each where the next begins. */
static void separate(Symbols *symbols)
{
    Symbol *last = NULL;
    guint kept = 0;

    g_array_sort(symbols->list, compare_symbols);
    FOREACH_ITEM (Symbol, symbol, symbols->list) {
        gboolean is_inside = last && symbol->start < last->end;

        if (is_inside && (symbol->start == last->start || symbol->is_label > last->is_label)) {
            last->aliases = g_slist_prepend(last->aliases, (gpointer)symbol->name);
            continue;
        }
        if (is_inside) {
            /* What is left of a function after one inside it goes to the inner one. */
            symbol->end = last->is_label ? symbol->end : MAX(symbol->end, last->end);
            last->end = symbol->start;
        }
        if (*symbol->name) {
            last = &g_array_index(symbols->list, Symbol, kept++);
            *last = *symbol;
            last->suffix = "";
        }
    }
    g_array_set_size(symbols->list, kept);
}

static void name_namesakes(Symbols *symbols, const GSList *namesakes)
{
    for (const GSList *link = namesakes; link; link = link->next) {
        Symbol *symbol = link->data;
        guint twins = 0;
        guint number = 0;

        for (const GSList *other = namesakes; symbol->source && other; other = other->next) {
            const Symbol *twin = other->data;
            twins += twin->source == symbol->source;
            number += twin->source == symbol->source && twin <= symbol;
        }
        symbol->has_namesake = TRUE;
        if (symbol->source) {
            const char *source = *symbol->source ? symbol->source : "static";
            g_autofree char *suffix = twins > 1 ? g_strdup_printf(" (%s %u)", source, number)
                                                : g_strdup_printf(" (%s)", source);
            symbol->suffix = g_string_chunk_insert_const(symbols->strings, suffix);
        }
    }
}

static void find_namesakes(Symbols *symbols)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter iterator;
    gpointer same;

    FOREACH_ITEM (Symbol, symbol, symbols->list) {
        if (!symbol->is_label) {
            same = g_slist_prepend(g_hash_table_lookup(by_name, symbol->name), symbol);
            g_hash_table_insert(by_name, (gpointer)symbol->name, same);
        }
    }
    g_hash_table_iter_init(&iterator, by_name);
    while (g_hash_table_iter_next(&iterator, NULL, &same)) {
        if (((GSList *)same)->next) {
            name_namesakes(symbols, same);
        }
        g_slist_free(same);
    }
}

/* Without c++filt, the names stay as they are. */
static void demangle_batch(Symbols *symbols, const char **const *names, guint count)
{
    const char *argv[DEMANGLE_BATCH + 3] = {"c++filt", "--no-verbose"};
    g_autofree char *output = NULL;

    for (guint i = 0; i < count; i++) {
        argv[2 + i] = *names[i];
    }
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL,
                 NULL, &output, NULL, NULL, NULL);
    char *rest = output;
    for (guint i = 0; i < count && rest && *rest; i++) {
        *names[i] = g_string_chunk_insert(symbols->strings, strsep(&rest, "\n"));
    }
}

static void note_if_mangled(GPtrArray *names, gpointer where)
{
    const char *name = *(const char **)where;

    if ((g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R")) && !strchr(name, '\n')) {
        g_ptr_array_add(names, where);
    }
}

static void demangle(Symbols *symbols)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    FOREACH_ITEM (Symbol, symbol, symbols->list) {
        note_if_mangled(names, &symbol->name);
        for (GSList *alias = symbol->aliases; alias; alias = alias->next) {
            note_if_mangled(names, &alias->data);
        }
    }
    for (guint done = 0; done < names->len; done += DEMANGLE_BATCH) {
        demangle_batch(symbols, (const char ***)names->pdata + done,
                       MIN(names->len - done, DEMANGLE_BATCH));
    }
}

Symbols *symbols_open(const char *path, const char *debug_dir, GError **error)
{
    g_autoptr(Symbols) symbols = g_new0(Symbols, 1);

    symbols->list = g_array_new(FALSE, FALSE, sizeof(Symbol));
    symbols->strings = g_string_chunk_new((gsize)64 * 1024);
    if (!symbols_read(symbols, path, debug_dir, error)) {
        return NULL;
    }
    separate(symbols);
    find_namesakes(symbols);
    demangle(symbols);
    return g_steal_pointer(&symbols);
}

void symbols_free(Symbols *symbols)
{
    FOREACH_ITEM (Symbol, symbol, symbols->list) {
        g_slist_free(symbol->aliases);
    }
    g_array_unref(symbols->list);
    g_string_chunk_free(symbols->strings);
    g_free(symbols);
}

static int compare_with_symbol(const void *address, const void *symbol)
{
    guint64 wanted = *(const guint64 *)address;

    return (wanted >= ((const Symbol *)symbol)->end) - (wanted < ((const Symbol *)symbol)->start);
}

const Symbol *symbols_find(const Symbols *symbols, guint64 address)
{
    return bsearch(&address, symbols->list->data, symbols->list->len, sizeof(Symbol),
                   compare_with_symbol);
}
