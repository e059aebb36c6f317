/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the writer share: write.c has the body, write-records.c the records. */
#ifndef TCGPROF_FORMAT_WRITER_H
#define TCGPROF_FORMAT_WRITER_H

#include <inttypes.h>

#include "format/profile.h"

/* Each table maps an interned name, or a Function, to the id that it was written with. */
typedef struct Writer {
    const Profile *profile;
    GString *out;
    GHashTable *objects;
    GHashTable *files;
    GHashTable *functions;
    GHashTable *guest_paths; /* a set of interned names */
} Writer;

#define PUT(writer, ...) g_string_append_printf((writer)->out, __VA_ARGS__)
#define RECORD(writer, ...) PUT(writer, "# tcgprof: " __VA_ARGS__)

/* One count for each event, and then `end`. */
void put_costs(Writer *writer, const Count *costs, const char *end);

/* 0 for NULL. */
guint function_id(const Writer *writer, const Function *function);

/* A guest's file that no function lies in is defined on the spot. */
guint file_id(Writer *writer, const char *file);

/* `functions` are in the order of the body. */
void put_records(Writer *writer, const GPtrArray *functions);

#endif
