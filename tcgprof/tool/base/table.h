/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A set of records that are found by their contents. Each begins with a VgHashNode. */
#ifndef TCGPROF_BASE_TABLE_H
#define TCGPROF_BASE_TABLE_H

#include "base/arena.h"

/* Set `differ`, which gives zero for equal records, and leave the rest zero. */
typedef struct {
    HT_Cmp_t differ;
    VgHashTable *index;
    XArray *all; /* in the order in which they were added */
    Arena arena;
} Table;

/*
 * The record that equals `wanted`, whose node's key must be its hash. If there is none, a copy is
 * added, with `more_bytes` of zeros after it.
 */
void *table_intern(Table *table, const void *wanted, SizeT bytes, SizeT more_bytes);

/* A `differ` for records that their nodes' keys alone identify. */
Word table_keys_differ(const void *a, const void *b);

/* Frees every record. */
void table_clear(Table *table);

#endif
