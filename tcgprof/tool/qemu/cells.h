/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The answers to "why": a count and a cost for each kind of cause, label and guest function.
 * Cells are never freed.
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
    Long calls;
    Long cost; /* Ir */
} CellSum;

typedef struct {
    VgHashNode node;
    const CellKind *kind;
    const HChar *label;
    Function *function; /* or NULL */
    CellSum sum;
    CellSum total; /* the sum, and what is still kept elsewhere; as of cells_total() */
} Cell;

/* For the owner of what is kept elsewhere. */
typedef struct {
    void (*add_to_totals)(void);
    void (*zeroed)(void);
} CellHooks;

extern CellHooks cell_hooks;

/* The profile says of each such kind whether it was recorded, so that none is mistaken for zero. */
void cells_declare(const CellKind *kind);
const XArray *cells_kinds(void);

/* `label` must last for ever. */
Cell *cell_for(const CellKind *kind, const HChar *label, Function *function);

const XArray *cells_all(void);

/* The slots must have been settled. */
void cells_total(void);
void cells_zero(void);

#endif
