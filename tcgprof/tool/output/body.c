/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/body.h"

#include "base/options.h"

XArray *body_gather(Writer *writer)
{
    XArray *lines = array_new("tcgprof.lines", sizeof(Line));

    for (Word i = 0; i < array_size(places_all()); i++) {
        const Place *place = list_at(places_all(), i);

        if (place->key.thread == writer->thread && !cost_is_zero(place->cost)) {
            VG_(addToXA)(lines, &(Line){place, NULL, NULL});
            writer_declare(writer, place->key.function);
        }
    }
    for (Word i = 0; i < array_size(edges_all()); i++) {
        const Edge *edge = list_at(edges_all(), i);

        if (edge->site->key.thread == writer->thread &&
            (edge->calls || !cost_is_zero(edge->cost))) {
            VG_(addToXA)(lines, &(Line){edge->site, edge, NULL});
            writer_declare(writer, edge->site->key.function);
            writer_declare(writer, edge->callee);
        }
    }
    for (Word i = 0; i < array_size(jumps_all()); i++) {
        const Jump *jump = list_at(jumps_all(), i);

        if (jump->taken && !cost_is_zero(jump->from->cost)) {
            VG_(addToXA)(lines, &(Line){jump->from, NULL, jump});
        }
    }
    return lines;
}

static Int order_names(const HChar *a, const HChar *b)
{
    return a == b ? 0 : !a ? -1 : !b ? 1 : VG_(strcmp)(a, b);
}

Int body_order_places(const PlaceKey *a, const PlaceKey *b)
{
    const HChar *own_file = a->function->file;

    if (a->function != b->function) {
        return ORDER(a->function->output_id, b->function->output_id);
    }
    if (a->file != b->file) {
        return order_names(a->file == own_file ? NULL : a->file,
                           b->file == own_file ? NULL : b->file);
    }
    if (a->address != b->address) {
        return ORDER(a->address, b->address);
    }
    if (a->line != b->line) {
        return ORDER(a->line, b->line);
    }
    if (a->inlined != b->inlined) {
        return order_names(a->inlined, b->inlined);
    }
    if (a->part != b->part || a->mode != b->mode) {
        return ORDER(2 * a->part + a->mode, 2 * b->part + b->mode);
    }
    return order_names(a->bytes, b->bytes);
}

static Int order_lines(const void *a, const void *b)
{
    const Line *left = a;
    const Line *right = b;

    if (left->place != right->place) {
        return body_order_places(&left->place->key, &right->place->key);
    }
    if (left->jump && right->jump) {
        return left->jump->to != right->jump->to
                   ? body_order_places(&left->jump->to->key, &right->jump->to->key)
                   : ORDER(left->jump->is_conditional, right->jump->is_conditional);
    }
    if (left->jump || right->jump) {
        return left->jump ? 1 : -1;
    }
    return ORDER(left->edge ? left->edge->callee->output_id : 0,
                 right->edge ? right->edge->callee->output_id : 0);
}

static void write_position(Writer *writer, ULong address, UInt line)
{
    if (options.dump_instr) {
        file_put(writer->file, "0x");
        file_hex(writer->file, address, 1);
        file_put(writer->file, " ");
    }
    file_number(writer->file, line);
}

static void write_costs(Writer *writer, ULong address, UInt line, const ULong *cost)
{
    write_position(writer, address, line);
    writer_costs(writer, cost);
    file_put(writer->file, "\n");
}

static void write_call(Writer *writer, const PlaceKey *site, const Edge *edge)
{
    const Function *callee = edge->callee;

    /* callgrind_annotate would take the cost of calls=0 for the caller's own. */
    if (!edge->calls) {
        writer_record(writer, "continued\n");
    }
    writer_object(writer, "cob", callee->object);
    /* Readers disagree on which file is meant without cfi=, unless all of these are one. */
    if (callee->file != site->file || site->file != site->function->file) {
        writer_source(writer, "cfi", callee->file);
    }
    writer_function(writer, "cfn", callee);
    file_put(writer->file, "calls=");
    file_number(writer->file, MAX(edge->calls, 1));
    file_put(writer->file, " ");
    write_position(writer, callee->address, callee->line);
    file_put(writer->file, "\n");
    write_costs(writer, site->address, site->line, edge->cost);
}

static void write_jump(Writer *writer, const Jump *jump)
{
    const PlaceKey *from = &jump->from->key;
    const PlaceKey *to = &jump->to->key;

    if (to->file != from->file) {
        writer_source(writer, "jfi", to->file);
    }
    if (jump->is_conditional) {
        file_printf(writer->file, "jcnd=%llu/%llu ", jump->taken, jump->executed);
    } else {
        file_printf(writer->file, "jump=%llu ", jump->taken);
    }
    write_position(writer, to->address, to->line);
    file_put(writer->file, "\n");
    write_position(writer, from->address, from->line);
    file_put(writer->file, "\n");
}

/* Returns the index of the next function's first line. */
static Word write_function(Writer *writer, const Function *function, const XArray *lines,
                           Word index)
{
    static const ULong nothing[EVENT_KINDS];
    const HChar *file = function->file;
    Word first = index;

    file_put(writer->file, "\n");
    writer_object(writer, "ob", function->object);
    writer_source(writer, "fl", file);
    writer_function(writer, "fn", function);
    for (; index < array_size(lines); index++) {
        const Line *line = VG_(indexXA)(lines, index);
        const PlaceKey *key = &line->place->key;

        if (key->function != function) {
            break;
        }
        if (key->file != file) {
            file = key->file;
            writer_source(writer, "fi", file);
        }
        if (line->edge) {
            write_call(writer, key, line->edge);
        } else if (line->jump) {
            write_jump(writer, line->jump);
        } else {
            write_costs(writer, key->address, key->line, line->place->cost);
        }
    }
    if (index == first) {
        write_costs(writer, function->address, function->line, nothing);
    }
    return index;
}

void body_write(Writer *writer, XArray *lines)
{
    Word index = 0;

    array_sort(lines, order_lines);
    for (Word i = 0; i < array_size(writer->functions); i++) {
        index = write_function(writer, list_at(writer->functions, i), lines, index);
    }
}

static Int order_inlined(const void *a, const void *b)
{
    const PlaceKey *left = &(*(const Place *const *)a)->key;
    const PlaceKey *right = &(*(const Place *const *)b)->key;

    return left->function != right->function
               ? ORDER(left->function->output_id, right->function->output_id)
               : order_names(left->inlined, right->inlined);
}

void body_write_inlined(Writer *writer, const XArray *lines)
{
    XArray *places = NULL;
    ULong sum[EVENT_KINDS] = {0};

    for (Word i = 0; i < array_size(lines); i++) {
        const Line *line = VG_(indexXA)(lines, i);

        if (!line->edge && !line->jump && line->place->key.inlined) {
            list_add(&places, line->place);
        }
    }
    array_sort(places, order_inlined);
    for (Word i = 0; i < array_size(places); i++) {
        const Place *place = list_at(places, i);

        cost_add(sum, place->cost);
        if (i + 1 == array_size(places) || order_inlined(&place, VG_(indexXA)(places, i + 1))) {
            writer_record(writer, "inline %u", place->key.function->output_id);
            writer_costs(writer, sum);
            writer_end_text(writer, place->key.inlined);
            cost_zero(sum);
        }
    }
    array_free(places);
}
