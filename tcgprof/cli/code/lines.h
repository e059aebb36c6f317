/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source lines of an ELF file's code, from its own debug info or a debug file on this machine.
 */
#ifndef TCGPROF_CODE_LINES_H
#define TCGPROF_CODE_LINES_H

#include <glib.h>

typedef struct Lines Lines;

/* A file without debug info has no lines. It is an error to have some that cannot be read. */
Lines *lines_open(const char *path, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

/* The source file of the code at a link-time address, or NULL. The caller frees it. */
char *lines_find(const Lines *lines, guint64 address, guint64 *line);

#endif
