/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code symbols of an ELF file, by link-time address. They are never freed. */
#ifndef TCGPROF_SYMBOLS_SYMBOLS_H
#define TCGPROF_SYMBOLS_SYMBOLS_H

#include "symbols/image.h"
#include "symbols/place.h"

typedef struct {
    Range bounds;
    ULong entry;
    const HChar *name;   /* without its version, and not demangled */
    const HChar *source; /* of a static function: its file, which may be empty; else NULL */
    UInt twin;      /* from 1 among the static ones that share its name and file, or 0 if none do */
    Bool ambiguous; /* it is static, and another function has its name */
    Function *function; /* for the owner to keep */
    UInt rank;          /* among names for one address, the lowest is used */
} Symbol;

typedef struct {
    XArray *sized;  /* they do not overlap */
    XArray *labels; /* symbols without a size, up to the next one */
    Bool labels_only;
} Symbols;

/* `program` is `elf`, or the file whose debug file it is. */
void symbols_add(Symbols *symbols, Elf *elf, Elf *program);

/* Must follow the last symbols_add(). */
void symbols_sort(Symbols *symbols);

/* Sets `ambiguous` and `twin`. Must follow symbols_sort(). */
void symbols_find_namesakes(Symbols *symbols);

/*
 * The symbol at an address, or NULL. Narrows `bounds` to the function there, by the unwind tables
 * if need be. `is_gap` is set if nothing says where a function starts.
 */
Symbol *symbols_find(const Symbols *symbols, const Image *image, ULong address, Range *bounds,
                     Bool *is_gap);

#endif
