/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The text of source files, for showing beside their costs. */
#ifndef TCGPROF_CODE_SOURCE_H
#define TCGPROF_CODE_SOURCE_H

#include <glib.h>

typedef struct Source {
    char *path;   /* where it was found */
    char **lines; /* printable, with tabs expanded; line N is lines[N - 1] */
    guint n_lines;
    gint64 changed; /* when, in seconds since the epoch */
} Source;

/*
 * Looks for `path`, then in each of `folders` (which ends with NULL, or is NULL) for ever shorter
 * ends of it, so that a source tree can have moved. NULL if there is no such regular file.
 */
Source *source_open(const char *path, const char *const *folders);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* "" if the file has no such line. */
const char *source_line(const Source *source, guint64 line);

#endif
