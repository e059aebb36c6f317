/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's tables: functions, helpers, guest functions and opcodes. */
#include "html/page-parts.h"

#include <string.h>

#include "analysis/compare.h"
#include "base/text.h"

#define SHOWN_FOLDERS 2

typedef struct TableKind {
    GroupBy by;
    const char *title;
    const char *item;    /* the title of the first column */
    const char *columns; /* the rest, for one profile */
    json_t *(*cells)(const Group *group, int ir);
} TableKind;

json_t *page_table_new(const char *title, const char *columns)
{
    g_auto(GStrv) words = g_strsplit_set(columns, ",:", -1);
    json_t *list = json_array();

    for (char **word = words; *word; word += 2) {
        json_array_append_new(list, json_pack("{ss ss}", "title", word[0], "type", word[1]));
    }
    return json_pack("{ss so s[] si}", "title", title, "columns", list, "rows", "omitted", 0);
}

json_t *page_table_add(json_t *table, json_t *cells)
{
    json_t *row = json_pack("{so}", "cells", cells);

    json_array_append_new(json_object_get(table, "rows"), row);
    return row;
}

/* FALSE if the table is full, in which case it counts one more row as left out. */
static gboolean claim_row(json_t *table, const Subject *subject)
{
    json_t *omitted = json_object_get(table, "omitted");

    if (json_array_size(json_object_get(table, "rows")) < subject->max_rows) {
        return TRUE;
    }
    json_integer_set(omitted, json_integer_value(omitted) + 1);
    return FALSE;
}

/* The end of a path, which is the part that tells files apart. */
static const char *short_path(const char *path)
{
    guint n_slashes = 0;

    for (const char *byte = path + strlen(path); byte > path; byte--) {
        if (byte[-1] == '/' && n_slashes++ == SHOWN_FOLDERS) {
            return byte;
        }
    }
    return strcmp(path, NAME_UNKNOWN) == 0 ? "" : path;
}

static json_t *path_to_json(const char *path)
{
    g_autofree char *tidy = text_tidy_path(path);

    return json_string(short_path(tidy));
}

static json_t *ratio(double dividend, Count divisor)
{
    return divisor ? json_real(dividend / (double)divisor) : json_null();
}

static json_t *function_cells(const Group *group, int ir)
{
    const char *file = group->where;

    if (group->function->is_jit) {
        file = text_basename(file);
    } else if (strcmp(file, NAME_UNKNOWN) == 0) {
        file = text_basename(group->function->object);
    }
    return json_pack("[soooo]", group->name, json_count(group->self[ir]),
                     json_count(group->inclusive[ir]), json_count(group->calls),
                     path_to_json(file));
}

/* For a helper or an opcode. */
static json_t *execution_cells(const Group *group, int ir)
{
    return json_pack("[soooo]", group->name, json_count(group->cost[ir]),
                     json_count(group->self[ir]), json_count(group->calls),
                     ratio(group->cost[ir], group->calls));
}

static json_t *guest_cells(const Group *group, int ir)
{
    return json_pack(
        "[sooooos]", group->name, json_count(group->cost[ir]), json_count(group->self[ir]),
        json_count(group->inclusive[ir] - group->self[ir]), json_count(group->translation_ir),
        json_count(group->translated_tbs), short_path(text_basename(group->where)));
}

static const TableKind kinds[] = {
    {BY_FUNCTION, "Functions", "Function", "Self:share,Inclusive:share,Calls:count,File:text",
     function_cells},
    {BY_HELPER, "Helpers", "Helper", "Inclusive:share,Self:count,Calls:count,Per call:ratio",
     execution_cells},
    {BY_GUEST, "Guest functions", "Guest function",
     "Total:share,Generated code:count,Helpers:count,Translation:count,TBs:count,File:text",
     guest_cells},
    {BY_OPCODE, "Opcodes", "Opcode",
     "Total:share,Generated code:count,Executions:count,Per execution:ratio", execution_cells},
};

static int compare_files(gconstpointer first, gconstpointer second, gpointer ir)
{
    const FunctionFile *a = *(FunctionFile *const *)first;
    const FunctionFile *b = *(FunctionFile *const *)second;
    int order = count_order(b->self[*(int *)ir], a->self[*(int *)ir]);

    return order ? order : strcmp(a->file, b->file);
}

/* The files that a function's own cost lies in, if there are several. */
static json_t *files_to_json(const Function *function, int ir)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    json_t *rows = json_array();

    g_ptr_array_extend(files, function->files, NULL, NULL);
    g_ptr_array_sort_with_data(files, compare_files, &ir);
    for (guint i = 0; files->len > 1 && i < files->len; i++) {
        const FunctionFile *portion = files->pdata[i];
        json_array_append_new(rows, json_pack("[sonno]", text_basename(portion->file),
                                              json_count(portion->self[ir]),
                                              path_to_json(portion->file)));
    }
    return rows;
}

static json_t *profile_table(const Subject *subject, const TableKind *kind)
{
    int ir = profile_event(subject->profiles[0], "Ir");
    g_autoptr(Grouping) grouping = grouping_new(subject->profiles[0], kind->by, GROUP_EXACT, NULL);
    g_autofree char *columns = g_strconcat(kind->item, ":text,", kind->columns, NULL);
    json_t *table = page_table_new(kind->title, columns);

    if (!grouping) {
        return table;
    }
    grouping_sort(grouping, ORDER_COST, ir);
    FOREACH (const Group, group, grouping->groups) {
        if (group->cost[ir] && claim_row(table, subject)) {
            json_t *row = page_table_add(table, kind->cells(group, ir));
            if (kind->by == BY_FUNCTION) {
                json_object_set_new(row, "pieces", files_to_json(group->function, ir));
            }
        }
    }
    if (grouping->warnings->len) {
        g_autofree char *note = text_printable(grouping->warnings->pdata[0]);
        json_object_set_new(table, "note", json_string(note));
    }
    return table;
}

/* Of those that moved alike, as most do by not moving, the costliest first. */
static int compare_changes(gconstpointer first, gconstpointer second)
{
    const Change *a = *(Change *const *)first;
    const Change *b = *(Change *const *)second;
    int order = count_order(b->spread, a->spread);

    order = order ? order : count_order(b->cost[1], a->cost[1]);
    return order ? order : strcmp(a->key, b->key);
}

static json_t *difference_table(const Subject *subject, const TableKind *kind)
{
    g_autoptr(Comparison) comparison = comparison_new(subject->profiles, 2, kind->by, "Ir", NULL);
    g_autofree char *columns = g_strconcat(
        kind->item, ":text,Change:change,Percent:percent,Old:count,New:count,",
        kind->by == BY_OPCODE ? "Change in executions" : "Change in calls", ":change", NULL);
    json_t *table = page_table_new(kind->title, columns);

    if (!comparison) {
        return table;
    }
    g_ptr_array_sort(comparison->changes, compare_changes);
    FOREACH (const Change, change, comparison->changes) {
        if ((change->cost[0] || change->cost[1]) && claim_row(table, subject)) {
            page_table_add(table,
                           json_pack("[sIoooI]", change->name, (json_int_t)change->delta,
                                     ratio(100.0 * change->delta, change->cost[0]),
                                     json_count(change->cost[0]), json_count(change->cost[1]),
                                     (json_int_t)change->calls[1] - (json_int_t)change->calls[0]));
        }
    }
    return table;
}

json_t *page_tables(const Subject *subject)
{
    json_t *tables = json_array();

    for (const TableKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        json_auto_t *table = subject->n_profiles == 1 ? profile_table(subject, kind)
                                                      : difference_table(subject, kind);
        gboolean has_rows = json_array_size(json_object_get(table, "rows")) > 0;
        gboolean lacks_option =
            !has_rows && kind->by == BY_OPCODE && subject->profiles[0]->qemu != NULL;
        if (lacks_option) {
            json_object_set_new(table, "note",
                                json_sprintf("For costs by opcode, record with -t %s.",
                                             group_keys[kind->by].tool_option));
        }
        if (has_rows || lacks_option) {
            json_array_append(tables, table);
        }
    }
    return tables;
}
