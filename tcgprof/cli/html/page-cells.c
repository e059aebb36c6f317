/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A table of the command's as a Table of the page's, and the cells that lead somewhere. */
#include "html/page-parts.h"

#include <string.h>

static json_t *page_column(const char *title, const char *type)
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

static const char *column_type(const Table *table, guint index, const char *event)
{
    static const char *const functions[] = {"function", "helper", NULL};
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
    if (event && has_key(column, (const char *[]){event, "inclusive", NULL})) {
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

static json_t *cell_value(const Table *table, guint row, guint column)
{
    const Cell *cell = table_cell(table, row, column);

    if (cell->kind == CELL_EMPTY) {
        return json_null();
    }
    if (cell->kind == CELL_TEXT || cell->kind == CELL_SAMPLED) {
        g_autofree char *text = table_shown_text(table, row, column);

        return cell->kind == CELL_TEXT
                   ? json_string(text)
                   : json_pack("{ss sI}", "text", text, "value", (json_int_t)cell->integer);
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

static json_t *row_to_json(const Table *table, guint row, const GArray *columns)
{
    json_t *cells = json_array();

    FOREACH_ITEM (const guint, column, columns) {
        json_array_append_new(cells, cell_value(table, row, *column));
    }
    return json_pack("{so}", "cells", cells);
}

json_t *page_table_from(const Table *table, const char *key, const char *event,
                        const GArray *indexes)
{
    g_autoptr(GArray) columns = shown_columns(table);
    json_t *json = json_pack("{ss s[]}", "key", key, "rows");

    FOREACH_ITEM (const guint, index, columns) {
        json_array_append_new(
            json_list(json, "columns"),
            page_column(table_column(table, *index)->title, column_type(table, *index, event)));
    }
    for (guint i = 0; i < (indexes ? indexes->len : table_n_rows(table)); i++) {
        guint row = indexes ? g_array_index(indexes, guint, i) : i;

        json_array_append_new(json_list(json, "rows"), row_to_json(table, row, columns));
    }
    if (table_n_all_rows(table) > table_n_rows(table)) {
        json_object_set_new(json, "total",
                            row_to_json(table, table_n_all_rows(table) - 1, columns));
    }
    return json;
}

json_t *page_reference(const Subject *subject, const Function *function, const char *text)
{
    guint index = page_function(subject, function)->index;

    return index < subject->n_linked ? json_pack("{ss si}", "text", text, "function", index)
                                     : json_string(text);
}

/* FILE:LINE, if the group is one line of source; or NULL. */
static const char *line_of(const Key *by, const Group *group)
{
    const char *place = by == BY_LINE                    ? group->where
                        : by->rules == &guest_line_rules ? group->name
                                                         : "";
    const char *colon = strrchr(place, ':');

    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")] ? text_basename(place)
                                                                            : NULL;
}

json_t *page_group_name(const Subject *subject, const Key *by, const Group *group, const char *text)
{
    const Function *function = group->function;
    const char *line = line_of(by, group);

    if (!function ||
        !(line || group->tb || by->has_file || g_str_equal(group->name, function->name) ||
          g_str_equal(group->name, page_function(subject, function)->name))) {
        return json_string(text);
    }

    json_t *cell = page_reference(subject, function, text);

    /* The page has the source and code of the last run only. */
    if (json_is_object(cell) && page_run_of(subject, function) + 1 == subject->n_profiles) {
        json_object_update_new(cell, json_pack("{ss* so*}", "line", line, "tb",
                                               group->tb ? page_block_id(group->tb) : NULL));
    }
    return cell;
}
