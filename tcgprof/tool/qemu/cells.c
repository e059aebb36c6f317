/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/cells.h"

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

Cell *cell_for(const CellKind *kind, const HChar *label, Function *function)
{
    Cell wanted = {{NULL, hash_word(hash_word((UWord)kind, (UWord)label), (UWord)function)},
                   kind,
                   label,
                   function,
                   0,
                   0};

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

const XArray *cells_all(void)
{
    return cells;
}

void cells_zero(void)
{
    for (Word i = 0; i < array_size(cells); i++) {
        Cell *cell = list_at(cells, i);

        cell->calls = cell->cost = 0;
    }
}
