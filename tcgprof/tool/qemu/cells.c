/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/cells.h"

#include "base/names.h"

#define RECENT_CELLS 16384

typedef struct {
    const HChar *label; /* as it was given */
    const CellKind *kind;
    const Function *function;
    Cell *cell;
} Recent;

CellHooks cell_hooks;

static Recent recents[RECENT_CELLS];
static XArray *kinds;
static VgHashTable *table;
static XArray *cells;

void cells_declare(const CellKind *kind)
{
    list_add(&kinds, kind);
}

const XArray *cells_kinds(void)
{
    return kinds;
}

static Word cells_differ(const void *a, const void *b)
{
    const Cell *left = a;
    const Cell *right = b;

    return left->kind != right->kind || left->label != right->label ||
           left->function != right->function;
}

static Cell *intern(const CellKind *kind, const HChar *label, Function *function)
{
    Cell wanted = {{NULL, hash_word(hash_word((UWord)kind, (UWord)label), (UWord)function)},
                   .kind = kind,
                   .label = label,
                   .function = function};

    if (!table) {
        table = VG_(HT_construct)("tcgprof.cells");
    }

    Cell *cell = VG_(HT_gen_lookup)(table, &wanted, cells_differ);

    if (!cell) {
        cell = VG_(perm_malloc)(sizeof *cell, vg_alignof(Cell));
        *cell = wanted;
        VG_(HT_add_node)(table, cell);
        list_add(&cells, cell);
    }
    return cell;
}

Cell *cell_for(const CellKind *kind, const HChar *label, Function *function)
{
    Recent *recent =
        &recents[hash_word(hash_word(0, (UWord)label), (UWord)function) % RECENT_CELLS];

    if (recent->label != label || recent->function != function || recent->kind != kind) {
        *recent = (Recent){label, kind, function, intern(kind, name_intern(label), function)};
    }
    return recent->cell;
}

const XArray *cells_all(void)
{
    return cells;
}

void cells_total(void)
{
    for (Word i = 0; i < array_size(cells); i++) {
        Cell *cell = list_at(cells, i);

        cell->total = cell->sum;
    }
    if (cell_hooks.add_to_totals) {
        cell_hooks.add_to_totals();
    }
}

void cells_zero(void)
{
    for (Word i = 0; i < array_size(cells); i++) {
        ((Cell *)list_at(cells, i))->sum = (CellSum){0};
    }
    if (cell_hooks.zeroed) {
        cell_hooks.zeroed();
    }
}
