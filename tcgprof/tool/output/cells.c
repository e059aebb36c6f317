/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/cells.h"

#include "qemu/cells.h"

static Bool is_empty(const Cell *cell)
{
    return (cell->total.calls <= 0 && cell->total.cost <= 0) || cell->kind->lack;
}

static UInt function_id(const Cell *cell)
{
    return cell->function ? cell->function->output_id : 0;
}

void cell_records_declare(Writer *writer)
{
    cells_total();
    for (Word i = 0; writer->holds_process && i < array_size(cells_all()); i++) {
        const Cell *cell = list_at(cells_all(), i);

        if (!is_empty(cell) && cell->function) {
            writer_declare(writer, cell->function);
        }
    }
}

static Int order_cells(const void *a, const void *b)
{
    const Cell *left = *(const Cell *const *)a;
    const Cell *right = *(const Cell *const *)b;

    return left->kind != right->kind     ? VG_(strcmp)(left->kind->name, right->kind->name)
           : left->label != right->label ? VG_(strcmp)(left->label, right->label)
                                         : ORDER(function_id(left), function_id(right));
}

void cell_records_write(Writer *writer)
{
    XArray *cells = NULL;

    for (Word i = 0; i < array_size(cells_kinds()); i++) {
        const CellKind *kind = list_at(cells_kinds(), i);

        writer_record(writer, "causes %s %s", kind->name, kind->lack ? "no" : "yes\n");
        if (kind->lack) {
            writer_end_text(writer, kind->lack);
        }
    }
    for (Word i = 0; writer->holds_process && i < array_size(cells_all()); i++) {
        if (!is_empty(list_at(cells_all(), i))) {
            list_add(&cells, list_at(cells_all(), i));
        }
    }
    array_sort(cells, order_cells);
    for (Word i = 0; i < array_size(cells); i++) {
        const Cell *cell = list_at(cells, i);

        writer_record(writer, "cause %s %u %lld %lld", cell->kind->name, function_id(cell),
                      MAX(cell->total.calls, 0), MAX(cell->total.cost, 0));
        writer_end_text(writer, cell->label);
    }
    array_free(cells);
}
