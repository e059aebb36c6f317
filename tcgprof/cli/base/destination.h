/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a report goes: standard output, or a file that appears whole or not at all. */
#ifndef TCGPROF_BASE_DESTINATION_H
#define TCGPROF_BASE_DESTINATION_H

#include <glib.h>
#include <stdio.h>

typedef struct Destination {
    FILE *out;
    const char *path; /* NULL for standard output */
    char *bytes;
    size_t length;
} Destination;

/* `path` is NULL or "-" for standard output. Fails at once if the file cannot be written. */
gboolean destination_open(Destination *destination, const char *path, GError **error);
gboolean destination_open_file(Destination *destination, const char *path, GError **error);

/* Saves what was written to `out`. */
gboolean destination_commit(Destination *destination, GError **error);

void destination_clear(Destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Destination, destination_clear)

#endif
