/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a table's row opens into: a function's files, or the functions behind any other row. */
#include "html/page-parts.h"

#include <string.h>

#define MAX_PIECES 30

typedef struct Piece {
    const char *name;
    Count cost[STACKS_MAX_PROFILES];
    Count calls; /* shown only for one profile */
} Piece;

typedef struct Pieces {
    GPtrArray *all; /* Piece */
    GHashTable
        *by_name; /* the same, by the address of the name, which is unique to what it names */
} Pieces;

static void add(Pieces *pieces, const char *name, guint run, Count cost, Count calls)
{
    Piece *piece = g_hash_table_lookup(pieces->by_name, name);

    if (!piece) {
        piece = g_memdup2(&(Piece){.name = name}, sizeof(*piece));
        g_ptr_array_add(pieces->all, piece);
        g_hash_table_insert(pieces->by_name, (gpointer)name, piece);
    }
    piece->cost[run] = count_sum(piece->cost[run], cost);
    piece->calls = count_sum(piece->calls, calls);
}

/* A stripped build has no files to compare, so these are only for one profile. */
static void add_files(Pieces *pieces, const Subject *subject, const Function *function)
{
    int ir = profile_event(subject->profiles[0], "Ir");

    if (subject->n_profiles == 1 && function->files->len > 1) {
        FOREACH (const FunctionFile, portion, function->files) {
            add(pieces, portion->file, 0, portion->self[ir], 0);
        }
    }
}

static void add_shares(Pieces *pieces, const Subject *subject, const Group *group, guint run)
{
    /* A share is of the first event, which only another tool's file does not have as Ir. */
    if (group && group->shares && profile_event(subject->profiles[run], "Ir") == 0) {
        FOREACH (const Share, share, group->shares) {
            add(pieces,
                share->function ? page_function(subject, share->function)->name : "(no function)",
                run, share->cost[0], share->calls);
        }
    }
}

static int compare_pieces(gconstpointer first, gconstpointer second, gpointer last_run)
{
    const Piece *a = *(Piece *const *)first;
    const Piece *b = *(Piece *const *)second;
    int order = page_order(a->cost, b->cost, *(guint *)last_run);

    return order ? order : strcmp(a->name, b->name);
}

static json_t *piece_columns(const Subject *subject, const Key *by)
{
    const char *calls = by->calls_title;
    json_t *columns = json_pack("[o]", by == BY_FUNCTION ? page_column("file", "path")
                                                         : page_column("function", "function"));

    if (subject->n_profiles > 1) {
        json_array_append_new(columns, page_column("change in Ir", "change"));
        for (guint run = 0; run < subject->n_profiles; run++) {
            json_auto_t *label = page_run_label(subject, run);
            json_array_append_new(columns, page_column(json_string_value(label), "count"));
        }
        return columns;
    }
    json_array_append_new(columns, page_column("its part of the Ir", "share"));
    if (calls) {
        json_array_append_new(columns, page_column(calls, "count"));
    }
    return columns;
}

static json_t *piece_cells(const Subject *subject, const Key *by, const Piece *piece)
{
    guint last = subject->n_profiles - 1;
    g_autofree char *path = by == BY_FUNCTION ? text_tidy_path(piece->name) : NULL;
    json_t *cells = json_pack("[s]", path ? path : piece->name);

    if (last > 0) {
        json_array_append_new(cells,
                              json_integer((gint64)piece->cost[last] - (gint64)piece->cost[0]));
    }
    for (guint run = 0; run <= last; run++) {
        json_array_append_new(cells, json_count(piece->cost[run]));
    }
    if (last == 0 && by->calls_title) {
        json_array_append_new(cells, json_count(piece->calls));
    }
    return cells;
}

void page_add_pieces(const Subject *subject, json_t *table, json_t *row, const Key *by,
                     const Group *const *groups)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
    Pieces pieces = {all, by_name};
    guint last = subject->n_profiles - 1;
    guint most = MAX(page_room(subject, MAX_PIECES), 3);

    for (guint run = 0; run <= last; run++) {
        add_shares(&pieces, subject, groups[run], run);
    }
    if (by == BY_FUNCTION && groups[0]) {
        add_files(&pieces, subject, groups[0]->function);
    }
    g_ptr_array_sort_with_data(all, compare_pieces, &last);
    for (guint i = 0; i < MIN(all->len, most); i++) {
        json_array_append_new(json_list(row, "pieces"), piece_cells(subject, by, all->pdata[i]));
    }
    if (all->len > most) {
        g_autofree char *count = count_to_text(all->len - most);
        g_autofree char *name = g_strdup_printf("(%s more)", count);
        Piece rest = {.name = name};
        for (guint i = most; i < all->len; i++) {
            const Piece *piece = all->pdata[i];
            costs_add(rest.cost, piece->cost, subject->n_profiles);
            rest.calls = count_sum(rest.calls, piece->calls);
        }
        json_array_append_new(json_list(row, "pieces"), piece_cells(subject, by, &rest));
    }
    if (all->len > 0 && !json_object_get(table, "pieceColumns")) {
        json_object_set_new(table, "pieceColumns", piece_columns(subject, by));
    }
}
