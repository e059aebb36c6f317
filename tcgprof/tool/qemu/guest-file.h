/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A guest's ELF file and its functions. Valgrind reads no symbols from it, because QEMU never maps
 * it as code. Files are never freed.
 */
#ifndef TCGPROF_QEMU_GUEST_FILE_H
#define TCGPROF_QEMU_GUEST_FILE_H

#include "symbols/symbols.h"

typedef struct {
    Image image;
    const HChar *name; /* in profiles */
    ULong size;
    ULong digest;      /* of its code */
    ULong bare_digest; /* the same, without its header and build id */
    ULong code_start;  /* where its first section of code begins */
    Symbols symbols;
    const HChar *outer_path; /* a guide to it from outside the program's root, or NULL */
    ULong repeated_tbs;      /* these three are for retranslation.c */
    ULong repeated_ir;
    Bool repeats_are_partial; /* the memo had no room for some */
} GuestFile;

/* NULL if it is no ELF file. What is damaged gives a warning and is left out. */
GuestFile *guest_file_read(const HChar *path);

/* The same for a System.map, which has no segments. If it is not one, `trouble` says what to do. */
GuestFile *guest_file_read_map(const HChar *path, const HChar **trouble);

/*
 * The function at a link-time address, and its entry. It has a stand-in for a name if no symbol
 * covers the address; then, if `named_only`, the result is NULL.
 */
Function *guest_file_function(GuestFile *file, ULong address, Bool named_only, ULong *entry);

#endif
