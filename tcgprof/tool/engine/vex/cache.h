/*
 * Callgrind's model of the caches, for --cache-sim=yes: two first-level caches over one last level,
 * each dropping its least recently used line. A write is treated as a read.
 */
#ifndef TCGPROF_COUNT_CACHE_H
#define TCGPROF_COUNT_CACHE_H

#include "count/builder.h"

void cache_start_block(void);
void cache_fetch(Builder *builder);

/* Notes a statement's accesses. They are simulated when the instruction ends or may be left. */
void cache_note(Builder *builder, const IRStmt *statement);
void cache_flush(Builder *builder);

#endif
