/*
 * A guest's ELF file and its functions. Valgrind reads no symbols from it, because QEMU never maps
 * it as code. Files are never freed.
 */
#ifndef TCGPROF_QEMU_SYMBOLS_H
#define TCGPROF_QEMU_SYMBOLS_H

#include "base/image.h"
#include "base/place.h"

typedef struct {
    Range bounds;
    ULong entry;
    const HChar *symbol;
    Function *function; /* made on first use */
    UInt rank;          /* among names for one address, the lowest is used */
} GuestSymbol;

typedef struct {
    Image image;
    ULong size;
    ULong digest;   /* of its code */
    XArray *sized;  /* GuestSymbol; they do not overlap */
    XArray *labels; /* GuestSymbol without a size, up to the next symbol */
} GuestFile;

/* NULL if it is no ELF file. What is damaged gives a warning and is left out. */
GuestFile *symbols_read(const HChar *path);

/*
 * The function at a link-time address, and its entry. It has a stand-in for a name if no symbol
 * covers the address; then, if `named_only`, the result is NULL.
 */
Function *symbols_function(GuestFile *file, ULong address, Bool named_only, ULong *entry);

#endif
