/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/text.h"

#include <string.h>

gboolean text_is_plain(const char *bytes)
{
    while (*bytes >= ' ' && *bytes <= '~') {
        bytes++;
    }
    return *bytes == '\0';
}

char *text_printable(const char *bytes)
{
    if (text_is_plain(bytes)) {
        return g_strdup(bytes);
    }
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    GString *text = g_string_sized_new(strlen(valid));

    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar character = g_utf8_get_char(p);
        if (g_unichar_iscntrl(character)) {
            g_string_append_printf(text, "\\x%02x", character);
        } else {
            g_string_append_unichar(text, character);
        }
    }
    return g_string_free(text, FALSE);
}

const char *text_basename(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

char *text_tidy_path(const char *path)
{
    if (*path == '/' && strstr(path, "/.")) {
        return g_canonicalize_filename(path, "/");
    }
    /* glibc's are "./malloc/./malloc/malloc.c": a folder, then a path from the tree's top. */
    const char *restart = g_str_has_prefix(path, "./") ? strstr(path, "/./") : NULL;
    return g_strdup(restart ? restart + strlen("/./") : path);
}

char *text_relative_path(const char *path, const char *root)
{
    g_autofree char *tidy = text_tidy_path(path);

    return g_strdup(tidy + (root && g_str_has_prefix(tidy, root) ? strlen(root) : 0));
}

char *text_with_separators(const char *number)
{
    GString *text = g_string_new(number);
    gsize first = strcspn(number, "0123456789");

    for (gsize end = first + strspn(number + first, "0123456789"); end > first + 3; end -= 3) {
        g_string_insert_c(text, (gssize)end - 3, ',');
    }
    return g_string_free(text, FALSE);
}

char *count_to_text(guint64 count)
{
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, count);

    return text_with_separators(digits);
}
