/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source lines of an ELF file's code, from its own debug info or a debug file on this machine.
 */
#ifndef TCGPROF_CODE_LINES_H
#define TCGPROF_CODE_LINES_H

#include <glib.h>

typedef struct Lines Lines;

/* A file without debug info has no lines. It is an error to have some that cannot be read. */
Lines *lines_open(const char *path, const char *debug_dir, GError **error);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)

gboolean lines_are_empty(const Lines *lines);

/* The source file of the code at a link-time address, or NULL. It lasts as long as `lines`. */
const char *lines_at(const Lines *lines, guint64 address, guint64 *line);

/* A stretch of code that is one function's, or one inlined copy's. */
typedef struct Scope {
    guint64 start;
    guint64 end;
    guint64 reach; /* for searching: the greatest end of this and those before it */
    const char *name;
    const char *linkage_name; /* tells overloads and a template's instances apart; or NULL */
    const char *file;         /* where it is declared; NULL if that is not known */
    guint64 line;
    gboolean is_inlined;
} Scope;

/* The innermost at an address, among all or only those that are not inlined; or NULL. */
const Scope *lines_scope(const Lines *lines, guint64 address, gboolean with_inlined);

/* Scope. The caller frees the array. */
GPtrArray *lines_all_scopes(const Lines *lines);

#endif
