/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables as aligned text that fits the terminal. Numbers are never cut. */
#include "table/table.h"

#include <string.h>

#include "base/text.h"
#include "table/terminal.h"

#define GAP 2
#define ELLIPSIS ".."
#define ELLIPSIS_COLUMNS 2
#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[0m"

/* Without a terminal, one long name should not push every other row's next column far away. */
#define MAX_PADDED_COLUMNS 60

typedef struct Layout {
    const Table *table;
    guint *widths; /* 0 for a column that is not shown */
    gboolean is_fitted;
    gboolean has_colour;
} Layout;

static guint character_columns(const char *p)
{
    gunichar character = g_utf8_get_char(p);

    if (g_unichar_iszerowidth(character)) {
        return 0;
    }
    return g_unichar_iswide(character) ? 2 : 1;
}

static guint text_columns(const char *text)
{
    guint columns = 0;

    for (const char *p = text; *p; p = g_utf8_next_char(p)) {
        columns += character_columns(p);
    }
    return columns;
}

static char *without_end(const char *text, guint width)
{
    const char *end = text;

    for (guint used = ELLIPSIS_COLUMNS; (used += character_columns(end)) <= width;) {
        end = g_utf8_next_char(end);
    }
    return g_strdup_printf("%.*s" ELLIPSIS, (int)(end - text), text);
}

/* Whole folders go first. */
static char *without_start(const char *path, guint width)
{
    const char *start = path;

    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (text_columns(slash + 1) <= width) {
            return g_strdup(slash + 1);
        }
    }
    for (guint left = text_columns(path); left + ELLIPSIS_COLUMNS > width;
         start = g_utf8_next_char(start)) {
        left -= character_columns(start);
    }
    return g_strconcat(ELLIPSIS, start, NULL);
}

static char *shorten(const char *text, ColumnKind kind, guint width)
{
    if (text_columns(text) <= width) {
        return g_strdup(text);
    }
    return kind == COLUMN_PATH ? without_start(text, width) : without_end(text, width);
}

static void measure(Layout *layout)
{
    const Table *table = layout->table;
    guint n_rows = table_n_all_rows(table);

    for (guint i = 0; i < table->columns->len; i++) {
        const char *title = table_column(table, i)->title;
        if (!title) {
            continue;
        }
        layout->widths[i] = text_columns(title);
        for (guint row = 0; row < n_rows; row++) {
            g_autofree char *text = table_shown_text(table, row, i);
            layout->widths[i] = MAX(layout->widths[i], text_columns(text));
        }
    }
}

static guint total_width(const Layout *layout)
{
    guint total = 0;

    for (guint i = 0; i < layout->table->columns->len; i++) {
        if (layout->widths[i] > 0) {
            total += layout->widths[i] + (total ? GAP : 0);
        }
    }
    return total;
}

/* Takes from the widest column of a kind until all fits, or none is wider than `least`. */
static void narrow(Layout *layout, guint limit, ColumnKind kind, guint least)
{
    for (guint total = total_width(layout); total > limit; total--) {
        guint *widest = NULL;
        for (guint i = 0; i < layout->table->columns->len; i++) {
            guint *width = &layout->widths[i];
            if (table_column(layout->table, i)->kind == kind && *width > least &&
                (!widest || *width > *widest)) {
                widest = width;
            }
        }
        if (!widest) {
            return;
        }
        --*widest;
    }
}

/* A name says more than a path, so a path beside a name is dropped before the name is lost. */
static void drop_paths(Layout *layout, guint limit)
{
    gboolean has_name = FALSE;

    for (guint i = 0; i < layout->table->columns->len; i++) {
        ColumnKind kind = table_column(layout->table, i)->kind;
        has_name |= kind == COLUMN_TEXT && layout->widths[i] > 0;
        if (kind == COLUMN_PATH && has_name && total_width(layout) > limit) {
            layout->widths[i] = 0;
        }
    }
}

static void drop_optional(Layout *layout, guint limit, GString *dropped)
{
    for (guint i = layout->table->columns->len; i-- > 0 && total_width(layout) > limit;) {
        const Column *column = table_column(layout->table, i);
        if (column->is_optional && layout->widths[i] > 0) {
            layout->widths[i] = 0;
            g_string_prepend(g_string_prepend(dropped, dropped->len ? ", " : ""), column->title);
        }
    }
}

/* `dropped` gets the titles of the optional columns that had to go. */
static void fit(Layout *layout, guint limit, GString *dropped)
{
    Layout trial = *layout;
    g_autofree guint *widths =
        g_memdup2(layout->widths, layout->table->columns->len * sizeof(guint));

    /* See which columns must go, so that the names can then have their room. */
    trial.widths = widths;
    narrow(&trial, limit, COLUMN_PATH, 12);
    narrow(&trial, limit, COLUMN_TEXT, 20);
    drop_paths(&trial, limit);
    drop_optional(&trial, limit, dropped);
    for (guint i = 0; i < layout->table->columns->len; i++) {
        layout->widths[i] = widths[i] ? layout->widths[i] : 0;
    }

    narrow(layout, limit, COLUMN_PATH, 20);
    narrow(layout, limit, COLUMN_TEXT, 28);
    narrow(layout, limit, COLUMN_PATH, 12);
    narrow(layout, limit, COLUMN_TEXT, 8);
}

static const char *colour_of(const Cell *cell)
{
    double change = 0;

    if (cell->kind == CELL_DELTA) {
        change = (double)cell->integer;
    } else if (cell->kind == CELL_PERCENT_CHANGE) {
        change = cell->real;
    }
    if (change == 0) {
        return NULL;
    }
    return change > 0 ? RED : GREEN;
}

static void append_cell(GString *line, const Layout *layout, guint column, const char *whole,
                        const char *colour)
{
    ColumnKind kind = table_column(layout->table, column)->kind;
    guint width = layout->widths[column];
    g_autofree char *text = layout->is_fitted ? shorten(whole, kind, width) : g_strdup(whole);
    int padding = (int)(width - MIN(width, text_columns(text)));

    colour = layout->has_colour && *text ? colour : NULL;
    g_string_append_printf(line, "%*s%s%s%s%*s", kind == COLUMN_NUMBER ? padding : 0, "",
                           colour ? colour : "", text, colour ? PLAIN : "",
                           GAP + (kind == COLUMN_NUMBER ? 0 : padding), "");
}

/* Line 0 has the titles, and is left out if they are all empty. */
static void write_line(const Layout *layout, guint number, FILE *out)
{
    const Table *table = layout->table;
    g_autoptr(GString) line = g_string_new(NULL);

    for (guint i = 0; i < table->columns->len; i++) {
        if (layout->widths[i] == 0) {
            continue;
        }
        if (number == 0) {
            append_cell(line, layout, i, table_column(table, i)->title, BOLD);
            continue;
        }
        const Cell *cell = table_cell(table, number - 1, i);
        g_autofree char *text = table_shown_text(table, number - 1, i);
        const char *colour = colour_of(cell);
        append_cell(line, layout, i, text, !colour && number > table->footer ? BOLD : colour);
    }
    if (*g_strchomp(line->str) || number > 0) {
        fprintf(out, "%s\n", line->str);
    }
}

void table_write_text(const Table *table, FILE *out)
{
    g_autofree guint *widths = g_new0(guint, table->columns->len);
    guint limit = terminal_width(out);
    Layout layout = {table, widths, limit > 0, terminal_has_colour(out)};
    g_autoptr(GString) dropped = g_string_new(NULL);

    measure(&layout);
    if (layout.is_fitted) {
        fit(&layout, limit, dropped);
    }
    for (guint i = 0; !layout.is_fitted && i < table->columns->len; i++) {
        widths[i] = MIN(widths[i], MAX_PADDED_COLUMNS);
    }
    for (guint line = 0; line <= table_n_all_rows(table); line++) {
        write_line(&layout, line, out);
    }
    if (dropped->len > 0) {
        write_prose(FORMAT_TEXT, out, "(a wider terminal also shows: %s)", dropped->str);
    }
}
