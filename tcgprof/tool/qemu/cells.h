/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The answers to "why": a count and a cost for each kind of cause, label and guest function.
 * Cells are never freed. Their numbers are added to as tallies, so that toggles apply to them.
 */
#ifndef TCGPROF_QEMU_CELLS_H
#define TCGPROF_QEMU_CELLS_H

#include "symbols/place.h"

/* One of the keys of `tcgprof top --by`. */
typedef struct {
    const HChar *name;
    const HChar *lack; /* a sentence that says why this run cannot tell, and the cure; or NULL */
} CellKind;

typedef struct {
    VgHashNode node;
    const CellKind *kind;
    const HChar *label;
    Function *function; /* or NULL */
    ULong calls;
    ULong cost; /* Ir */
} Cell;

/* The profile says of each such kind whether it was recorded, so that none is mistaken for zero. */
void cells_declare(const CellKind *kind);
const XArray *cells_kinds(void);

/* `label` must be interned. */
Cell *cell_for(const CellKind *kind, const HChar *label, Function *function);

const XArray *cells_all(void);
void cells_zero(void);

#endif
