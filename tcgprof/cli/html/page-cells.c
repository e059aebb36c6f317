/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table of the command's, as a Table of the page's. */
#include "html/page-parts.h"

json_t *page_column(const char *title, const char *type)
{
    return json_pack("{ss ss}", "title", title, "type", type);
}

static gboolean has_key(const Column *column, const char *const *keys)
{
    return column->key && g_strv_contains(keys, column->key);
}

/* The page sorts rows itself, and shows a share beside its count. */
static gboolean is_shown(const Column *column)
{
    static const char *const needless[] = {"rank", "percent", "inclusive_percent", NULL};

    return column->title && !has_key(column, needless);
}

static const char *column_type(const Table *table, guint index)
{
    static const char *const shares[] = {"Ir", "inclusive", NULL};
    static const char *const functions[] = {"function", "helper", "block", NULL};
    static const char *const by_kind[] = {
        [CELL_COUNT] = "count",  [CELL_LINE_NUMBER] = "count", [CELL_DELTA] = "change",
        [CELL_NUMBER] = "ratio", [CELL_PERCENT] = "portion",   [CELL_PERCENT_CHANGE] = "percent",
    };
    const Column *column = table_column(table, index);

    if (column->kind != COLUMN_NUMBER) {
        return column->kind == COLUMN_PATH  ? "path"
               : has_key(column, functions) ? "function"
                                            : "text";
    }
    if (has_key(column, shares)) {
        return "share";
    }
    for (guint row = 0; row < table_n_rows(table); row++) {
        CellKind kind = table_cell(table, row, index)->kind;
        if (kind < G_N_ELEMENTS(by_kind) && by_kind[kind]) {
            return by_kind[kind];
        }
    }
    return "count";
}

static json_t *cell_value(const Cell *cell, const Column *column)
{
    if (cell->kind == CELL_EMPTY) {
        return json_null();
    }
    if (cell->kind == CELL_TEXT) {
        g_autofree char *tidy = column->kind == COLUMN_PATH ? text_tidy_path(cell->text) : NULL;
        return json_string(tidy ? tidy : cell->text);
    }
    return cell->real != 0 ? json_real(cell->real) : json_integer(cell->integer);
}

/* A terminal has the name last, where it can be cut. A page has it first. */
static GArray *shown_columns(const Table *table)
{
    GArray *indexes = g_array_new(FALSE, FALSE, sizeof(guint));
    gboolean has_name = FALSE;

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        gboolean is_name = !has_name && column->kind != COLUMN_NUMBER;
        if (is_shown(column)) {
            g_array_insert_val(indexes, is_name ? 0 : indexes->len, i);
            has_name |= is_name;
        }
    }
    return indexes;
}

json_t *page_table_from(const Table *table, const char *key)
{
    g_autoptr(GArray) indexes = shown_columns(table);
    json_t *json = json_pack("{ss s[]}", "key", key, "rows");

    FOREACH_ITEM (const guint, index, indexes) {
        json_array_append_new(
            json_list(json, "columns"),
            page_column(table_column(table, *index)->title, column_type(table, *index)));
    }
    for (guint row = 0; row < table_n_rows(table); row++) {
        json_t *cells = json_array();
        FOREACH_ITEM (const guint, index, indexes) {
            json_array_append_new(
                cells, cell_value(table_cell(table, row, *index), table_column(table, *index)));
        }
        json_array_append_new(json_list(json, "rows"), json_pack("{so}", "cells", cells));
    }
    return json;
}
