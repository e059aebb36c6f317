/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "table/terminal.h"

#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

static guint window_columns(FILE *out)
{
    struct winsize size;

    return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

guint terminal_width(FILE *out)
{
    const char *columns = g_getenv("COLUMNS");
    guint64 width;

    if (columns && g_ascii_string_to_unsigned(columns, 10, 0, G_MAXINT, &width, NULL)) {
        return width;
    }
    return window_columns(out);
}

static gboolean has_escapes(FILE *out)
{
    return isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

gboolean terminal_has_colour(FILE *out)
{
    const char *no_colour = g_getenv("NO_COLOR");

    return has_escapes(out) && !(no_colour && *no_colour);
}

/* The width of the status that is on the screen. */
static guint progress_columns;

/*
 * The status goes at the right of the cursor's line, and the cursor goes back to where it was, so
 * that the command's own output and prompts are left alone.
 */
static void draw_progress(const char *text, guint columns)
{
    guint width = window_columns(stderr);

    width = width ? width : 80;
    columns = MIN(columns, width - 1);
    fprintf(stderr, "\0337\033[%uG%*.*s\0338", width - columns, (int)columns, (int)columns, text);
}

void progress_show(const char *format, ...)
{
    va_list arguments;

    if (!has_escapes(stderr)) {
        return;
    }
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw);
    progress_columns = MAX(progress_columns, strlen(text));
    draw_progress(text, progress_columns);
}

void progress_clear(void)
{
    if (progress_columns > 0) {
        draw_progress("", progress_columns);
        progress_columns = 0;
    }
}

void print_message(const char *prefix, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);

    progress_clear();
    fflush(stdout);
    for (char **line = lines; *line; line++) {
        g_autofree char *text = text_printable(*line);
        fprintf(stderr, "%s%s\n", line == lines ? prefix : "  ", text);
    }
}
