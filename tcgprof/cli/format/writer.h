/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the writer share: the text so far, and the ids that names have in it. */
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
    Dimensions scope;        /* what the records that open one have said so far */
    char table[32];          /* the record that opened the table for rows, or "" */
} Writer;

#define PUT(writer, ...) g_string_append_printf((writer)->out, __VA_ARGS__)
#define RECORD(writer, ...) PUT(writer, "# tcgprof: " __VA_ARGS__)

/* "KEY=(ID)", with `name` if `item` is new to `ids`. */
void put_name(Writer *writer, const char *key, GHashTable *ids, gconstpointer item,
              const char *name);
void put_file(Writer *writer, const char *key, const char *file);

/* One count for each event, and then `end`. */
void put_costs(Writer *writer, const Count *costs, const char *end);

/* Begins a row of the table that this record opens. The record is written if it is not open. */
void put_row_of(Writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* 0 for NULL. */
guint function_id(const Writer *writer, const Function *function);

/* A guest's file that no function lies in is defined on the spot. */
guint file_id(Writer *writer, const char *file);

#endif
