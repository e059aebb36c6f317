/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tables in GitHub's and GitLab's Markdown. */
#include "table/table.h"

#include <string.h>

/* Markup cannot start at an underscore within a word, and most symbols are full of those. */
static gboolean needs_backslash(const char *text, const char *p)
{
    if (*p == '_') {
        return p == text || !g_ascii_isalnum(p[-1]) || !g_ascii_isalnum(p[1]);
    }
    return strchr("\\`*[]|~#$@!", *p) != NULL;
}

char *markdown_escape(const char *text)
{
    GString *escaped = g_string_new(NULL);

    for (const char *p = text; *p; p++) {
        if (*p == '<') {
            g_string_append(escaped, "&lt;");
        } else if (*p == '>') {
            g_string_append(escaped, "&gt;");
        } else if (*p == '&') {
            g_string_append(escaped, "&amp;");
        } else {
            g_string_append_printf(escaped, "%s%c", needs_backslash(text, p) ? "\\" : "", *p);
        }
    }
    return g_string_free(escaped, FALSE);
}

/* Indentation shows the depth in a tree, and Markdown would drop it. */
static void write_cell(const char *text, FILE *out)
{
    fputs("| ", out);
    for (; *text == ' '; text++) {
        fputs("&nbsp;", out);
    }
    g_autofree char *escaped = markdown_escape(text);
    fprintf(out, "%s ", escaped);
}

void table_write_markdown(const Table *table, FILE *out)
{
    g_autoptr(GString) rule = g_string_new(NULL);
    guint n_rows = table_n_all_rows(table);

    for (guint i = 0; i < table->columns->len; i++) {
        const Column *column = table_column(table, i);
        if (column->title) {
            write_cell(column->title, out);
            g_string_append(rule, column->kind == COLUMN_NUMBER ? "|---:" : "|---");
        }
    }
    fprintf(out, "|\n%s|\n", rule->str);
    for (guint row = 0; row < n_rows; row++) {
        for (guint i = 0; i < table->columns->len; i++) {
            if (table_column(table, i)->title) {
                g_autofree char *text = table_shown_text(table, row, i);
                write_cell(text, out);
            }
        }
        fputs("|\n", out);
    }
}
