/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The source of a host instruction. The first question skims a file's line tables for the bounds of
 * their sequences. A sequence's rows, and a table's file names, are read when code in them runs.
 */
#ifndef TCGPROF_SYMBOLS_DWARF_LINES_H
#define TCGPROF_SYMBOLS_DWARF_LINES_H

#include "symbols/dwarf-file.h"

/* The names are interned. */
typedef struct {
    const HChar *file;    /* name_unknown() if there is none */
    const HChar *inlined; /* the innermost inlined function, or NULL */
    UInt line;
} SourcePlace;

/* At a link-time address. `file` may be NULL. */
SourcePlace dwarf_source_at(DwarfFile *file, ULong address, Bool with_inlined);

/* That of a function which starts there. With `with_inlined`, it is never in an inlined callee. */
SourcePlace dwarf_function_source_at(DwarfFile *file, ULong address, Bool with_inlined);

/* The unit that the code at a link-time address was compiled in, or NULL. `file` may be NULL. */
struct DwarfUnit *dwarf_unit_at(DwarfFile *file, ULong address);

#endif
