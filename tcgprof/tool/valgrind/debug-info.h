/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The core finds each object's debug file and reads its symbols, but is kept from its DWARF. It
 * would read all of that as soon as a file is mapped, and 3.19 dies of clang's.
 */
#ifndef TCGPROF_VALGRIND_DEBUG_INFO_H
#define TCGPROF_VALGRIND_DEBUG_INFO_H

#include "base/support.h"

/* As in an ELF section's header. */
typedef enum {
    COMPRESSION_ZLIB = 1,
    COMPRESSION_ZSTD = 2,
} Compression;

/* The file in which the core found an object's DWARF, or else the object's own. Both interned. */
const HChar *core_debug_file(const HChar *object);

/* Only the later releases have zstd. */
Bool core_knows_compression(UInt compression);

/* False unless the result has exactly `size` bytes. */
Bool core_decompress(UInt compression, const void *from, SizeT from_size, void *to, SizeT size);

#endif
