/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The headings and sentences around tables. */
#include "table/table.h"

#include <string.h>

#include "base/text.h"
#include "table/terminal.h"

/* Breaks at spaces. A word longer than the line, such as a path, is left whole. */
static void write_wrapped(const char *text, FILE *out)
{
    glong width = terminal_width(out);
    glong used = 0;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);

    for (char **word = words; *word; word++) {
        glong length = g_utf8_strlen(*word, -1);
        if (word > words) {
            gboolean fits = width == 0 || used + 1 + length <= width;
            fputs(fits ? " " : "\n  ", out);
            used = fits ? used + 1 : 2;
        }
        fputs(*word, out);
        used += length;
    }
}

void write_paragraph(Format format, FILE *out, gboolean is_heading, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    g_autofree char *raw = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);

    if (format == FORMAT_TEXT) {
        gboolean is_bold = is_heading && terminal_has_colour(out);
        fputs(is_bold ? "\033[1m" : "", out);
        write_wrapped(text, out);
        fputs(is_bold ? "\033[0m\n" : "\n", out);
    } else if (format == FORMAT_MARKDOWN) {
        g_autofree char *escaped = markdown_escape(text);
        /* A blank line on both sides keeps it out of a neighbouring table. */
        fprintf(out, "\n%s%s\n\n", is_heading ? "### " : "", escaped);
    }
}

void write_gap(Format format, FILE *out)
{
    if (format_is_for_people(format)) {
        fputc('\n', out);
    }
}
