/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which function was inlined at an address. A unit's DIEs are read when it is first asked about. */
#ifndef TCGPROF_SYMBOLS_DWARF_INLINES_H
#define TCGPROF_SYMBOLS_DWARF_INLINES_H

#include "symbols/dwarf-unit.h"

/* The interned name of the innermost one at a link-time address, or NULL. */
const HChar *dwarf_inlined_at(DwarfUnit *unit, ULong address);

typedef struct {
    UInt file; /* in the unit's line table */
    UInt line; /* or 0 if there is no call */
} InlinedCall;

/* Where the outermost one at that address was called. */
InlinedCall dwarf_inlined_call_at(DwarfUnit *unit, ULong address);

#endif
