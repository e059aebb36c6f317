/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "table/csv.h"

#include <csv.h>
#include <string.h>

#include "base/error.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define STRICT_OPTIONS (CSV_STRICT | CSV_STRICT_FINI)

/* One pass over a file with one delimiter. */
typedef struct Scan {
    const CsvLayout *layout;
    CsvRowFunc take_row;
    gpointer data;
    GError *error;

    guint line;
    guint row_line; /* where the current row began; 0 between rows */
    gboolean in_cell;
    GPtrArray *cells; /* of the current row */

    guint header_width;             /* 0 until the header is found */
    int positions[CSV_MAX_COLUMNS]; /* each column's place in a row, or -1 */
    guint best_matches; /* the most required columns in any row, and the line of that row */
    guint best_line;
    const char *best_lacks;
} Scan;

static gboolean is_blank(const char *character)
{
    return g_unichar_isspace(g_utf8_get_char(character));
}

/* Unlike g_strstrip(), this also drops the no-break spaces of pasted text. */
static char *trimmed(const char *start, gsize length)
{
    const char *end = start + length;

    while (start < end && is_blank(start)) {
        start = g_utf8_next_char(start);
    }
    while (start < end && is_blank(g_utf8_prev_char(end))) {
        end = g_utf8_prev_char(end);
    }
    return g_strndup(start, end - start);
}

static void on_cell(void *bytes, size_t length, void *data)
{
    Scan *scan = data;

    g_ptr_array_add(scan->cells, length ? trimmed(bytes, length) : g_strdup(""));
    scan->in_cell = FALSE;
}

static int find_cell(const GPtrArray *cells, const char *title, guint from)
{
    for (guint i = from; i < cells->len; i++) {
        if (g_ascii_strcasecmp(cells->pdata[i], title) == 0) {
            return i;
        }
    }
    return -1;
}

static void try_header(Scan *scan)
{
    const CsvLayout *layout = scan->layout;
    const char *lacks = NULL;
    guint matches = 0;

    for (guint i = 0; i < layout->n_required; i++) {
        if (find_cell(scan->cells, layout->columns[i], 0) >= 0) {
            matches++;
        } else {
            lacks = layout->columns[i];
        }
    }
    if (matches > scan->best_matches) {
        scan->best_matches = matches;
        scan->best_line = scan->row_line;
        scan->best_lacks = lacks;
    }
    if (lacks) {
        return;
    }
    scan->header_width = scan->cells->len;
    for (guint i = 0; i < layout->n_columns && !scan->error; i++) {
        scan->positions[i] = find_cell(scan->cells, layout->columns[i], 0);
        if (find_cell(scan->cells, layout->columns[i], scan->positions[i] + 1) >= 0) {
            fail(&scan->error, "there are two '%s' columns: remove one", layout->columns[i]);
        }
    }
}

static void take_cells(Scan *scan)
{
    const CsvLayout *layout = scan->layout;
    const char *cells[CSV_MAX_COLUMNS];
    gboolean is_empty = TRUE;
    gboolean repeats_header = TRUE;

    for (guint i = scan->header_width; i < scan->cells->len; i++) {
        const char *extra = scan->cells->pdata[i];
        if (*extra) {
            fail(&scan->error,
                 "'%s' is beyond the header's %u columns: put double quotes around a cell that "
                 "holds the delimiter",
                 extra, scan->header_width);
            return;
        }
    }
    for (guint i = 0; i < layout->n_columns; i++) {
        guint position = scan->positions[i];
        cells[i] = position < scan->cells->len ? scan->cells->pdata[position] : "";
        is_empty &= *cells[i] == '\0';
        if (i < layout->n_required) {
            repeats_header &= g_ascii_strcasecmp(cells[i], layout->columns[i]) == 0;
        }
    }
    if (!is_empty && !repeats_header) {
        scan->take_row(cells, scan->row_line, scan->data, &scan->error);
    }
}

static void on_row(int terminator G_GNUC_UNUSED, void *data)
{
    Scan *scan = data;

    if (scan->header_width) {
        take_cells(scan);
    } else {
        try_header(scan);
    }
    g_ptr_array_set_size(scan->cells, 0);
    if (!scan->error) {
        scan->row_line = 0;
    }
}

static gboolean ends_line(const char *byte)
{
    return *byte == '\n' || (*byte == '\r' && byte[1] != '\n');
}

/*
 * libcsv has no line numbers, and is strict about all quotes or none. Feeding it single bytes gives
 * the first, and lets a bare cell hold quotes (sh -c "true") while a quoted one must close.
 */
static void feed(Scan *scan, struct csv_parser *parser, const char *text)
{
    for (const char *byte = text; *byte && !scan->error; byte++) {
        if (!scan->row_line && g_str_has_prefix(byte, "# ")) {
            byte += strcspn(byte, "\r\n") - 1;
            continue;
        }
        if (!scan->in_cell && !strchr(" \t\r\n", *byte)) {
            scan->in_cell = TRUE;
            csv_set_opts(parser, *byte == '"' ? STRICT_OPTIONS : 0);
        }
        if (!scan->row_line && (scan->in_cell || *byte == (char)csv_get_delim(parser))) {
            scan->row_line = scan->line;
        }
        if (csv_parse(parser, byte, 1, on_cell, on_row, scan) != 1) {
            fail(&scan->error, "a cell starts with a quote that does not close at the cell's end: "
                               "close it, and double each quote inside");
        }
        scan->line += ends_line(byte);
    }
    if (!scan->error && csv_fini(parser, on_cell, on_row, scan) != 0) {
        fail(&scan->error, "a quote is never closed: add the closing quote");
    }
}

static void scan_text(Scan *scan, const char *text, char delimiter)
{
    struct csv_parser parser;

    g_clear_error(&scan->error);
    g_ptr_array_set_size(scan->cells, 0);
    scan->line = 1;
    scan->row_line = 0;
    scan->in_cell = FALSE;

    csv_init(&parser, 0);
    csv_set_delim(&parser, delimiter);
    feed(scan, &parser, text);
    csv_free(&parser);
}

static char *load_text(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length;
    const char *bad;
    guint line = 1;

    if (!g_file_get_contents(path, &text, &length, error)) {
        return NULL;
    }
    if (g_utf8_validate_len(text, length, &bad)) {
        return g_steal_pointer(&text);
    }
    for (const char *byte = text; byte < bad; byte++) {
        line += ends_line(byte);
    }
    fail(error, "%s:%u: this is not UTF-8 text: save the file as CSV in UTF-8", path, line);
    return NULL;
}

static gboolean fail_without_header(const Scan *scan, const char *path, GError **error)
{
    g_autoptr(GString) wanted = g_string_new(NULL);

    for (guint i = 0; i < scan->layout->n_required; i++) {
        g_string_append_printf(wanted, "%s%s", i ? "," : "", scan->layout->columns[i]);
    }
    if (scan->best_lacks) {
        return fail(error, "%s:%u: the header has no '%s' column: it needs at least %s", path,
                    scan->best_line, scan->best_lacks, wanted->str);
    }
    return fail(error, "%s:1: there is no header: add a first line with at least %s", path,
                wanted->str);
}

gboolean csv_read_file(const char *path, const CsvLayout *layout, CsvRowFunc take_row,
                       gpointer data, GError **error)
{
    g_autofree char *text = load_text(path, error);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    Scan scan = {layout, take_row, data, .cells = cells};

    g_assert(layout->n_columns <= CSV_MAX_COLUMNS);
    if (!text) {
        return FALSE;
    }
    const char *body = g_str_has_prefix(text, BYTE_ORDER_MARK) ? g_utf8_next_char(text) : text;
    for (const char *delimiter = ",;\t"; *delimiter && !scan.header_width; delimiter++) {
        scan_text(&scan, body, *delimiter);
    }
    if (!scan.header_width) {
        g_clear_error(&scan.error);
        return fail_without_header(&scan, path, error);
    }
    if (scan.error) {
        g_propagate_prefixed_error(error, scan.error, "%s:%u: ", path, scan.row_line);
        return FALSE;
    }
    return TRUE;
}
