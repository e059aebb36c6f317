/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Saving a file whole or not at all. */
#ifndef TCGPROF_BASE_FILE_H
#define TCGPROF_BASE_FILE_H

#include <glib.h>

/* Whether file_replace() is likely to work, to find out before a long run. */
gboolean file_check_writable(const char *path, GError **error);

/* Fails if `output` and `input`, either of which may be NULL, are the same regular file. */
gboolean file_check_distinct(const char *output, const char *input, GError **error);

/* Replaces a regular file atomically. A link, device or pipe is written through instead. */
gboolean file_replace(const char *path, const char *bytes, gsize length, GError **error);

#endif
