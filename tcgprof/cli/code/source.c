/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "code/source.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

#define TAB_COLUMNS 8

static char *printable_line(const char *start, const char *end)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (const char *p = start; p < end; p++) {
        if (*p != '\t') {
            g_string_append_c(line, *p);
            continue;
        }
        do {
            g_string_append_c(line, ' ');
        } while (line->len % TAB_COLUMNS != 0);
    }
    return text_printable(g_strchomp(line->str));
}

static Source *source_read(const char *path)
{
    struct stat status;
    g_autofree char *text = NULL;
    gsize length;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !g_file_get_contents(path, &text, &length, NULL)) {
        return NULL;
    }
    GPtrArray *lines = g_ptr_array_new();
    for (const char *p = text, *limit = text + length; p < limit;) {
        const char *newline = memchr(p, '\n', limit - p);
        const char *end = newline ? newline : limit;
        g_ptr_array_add(lines, printable_line(p, end));
        p = end + 1;
    }

    Source *source = g_new(Source, 1);
    source->path = g_strdup(path);
    source->n_lines = lines->len;
    source->changed = status.st_mtime;
    g_ptr_array_add(lines, NULL);
    source->lines = (char **)g_ptr_array_free(lines, FALSE);
    return source;
}

Source *source_open(const char *path, const char *const *folders)
{
    Source *source = source_read(path);

    for (; !source && folders && *folders; folders++) {
        for (const char *tail = path; !source && tail; tail = strchr(tail + 1, '/')) {
            g_autofree char *candidate = g_build_filename(*folders, tail, NULL);
            source = source_read(candidate);
            if (*tail == '\0') {
                break;
            }
        }
    }
    return source;
}

void source_free(Source *source)
{
    g_free(source->path);
    g_strfreev(source->lines);
    g_free(source);
}

const char *source_line(const Source *source, guint64 line)
{
    return line >= 1 && line <= source->n_lines ? source->lines[line - 1] : "";
}
