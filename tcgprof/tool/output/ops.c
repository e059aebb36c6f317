/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/ops.h"

#include "base/options.h"
#include "output/body.h"
#include "qemu/ops/structures.h"

static Bool has_counts(const CodeCounts *counts)
{
    return counts->executions || counts->ir;
}

void op_records_declare(Writer *writer)
{
    for (Word i = 0; writer->holds_process && i < array_size(code_counts_all()); i++) {
        const CodeCounts *counts = list_at(code_counts_all(), i);

        if (has_counts(counts)) {
            writer_declare(writer, counts->key.place->key.function);
        }
    }
}

/* Says which guest code the next records are about, if that is not the `last` one's. */
static void write_scope(Writer *writer, const Place *place, const Place **last)
{
    if (place != *last) {
        writer_start(writer, "guest-code");
        writer_number(writer, place->key.function->output_id);
        writer_number(writer, writer_guest_insn_id(writer, place));
        file_put(writer->file, "\n");
    }
    *last = place;
}

static Int order_counts(const void *a, const void *b)
{
    const CodeKey *left = &(*(const CodeCounts *const *)a)->key;
    const CodeKey *right = &(*(const CodeCounts *const *)b)->key;

    if (left->place != right->place) {
        return body_order_places(&left->place->key, &right->place->key);
    }
    if (left->op != right->op) {
        return VG_(strcmp)(left->op ? left->op->name : "", right->op ? right->op->name : "");
    }
    if (left->role != right->role || !left->field || !right->field) {
        return ORDER(2 * left->role + !!left->field, 2 * right->role + !!right->field);
    }
    return ORDER(2 * (Long)left->field->offset + left->stores,
                 2 * (Long)right->field->offset + right->stores);
}

static void write_counts(Writer *writer)
{
    XArray *sorted = NULL;
    const Place *scope = NULL;

    for (Word i = 0; i < array_size(code_counts_all()); i++) {
        if (has_counts(list_at(code_counts_all(), i))) {
            list_add(&sorted, list_at(code_counts_all(), i));
        }
    }
    array_sort(sorted, order_counts);
    for (Word i = 0; i < array_size(sorted); i++) {
        const CodeCounts *counts = list_at(sorted, i);
        const CodeKey *key = &counts->key;

        write_scope(writer, key->place, &scope);
        writer_start(writer, "code");
        writer_word(writer, key->op ? key->op->name : "-");
        writer_word(writer, role_name(key->role));
        writer_number(writer, counts->executions);
        writer_number(writer, counts->ir);
        if (key->field) {
            file_printf(writer->file, " %s %d", key->stores ? "store" : "load", key->field->offset);
            writer_end_text(writer, state_field_name(key->field));
        } else {
            file_put(writer->file, "\n");
        }
    }
    array_free(sorted);
}

static void write_calls(Writer *writer, const XArray *lines)
{
    Bool has_ops = options.dump_ops && !structures_lack();
    const Place *scope = NULL;

    for (Word i = 0; i < array_size(lines); i++) {
        const Edge *edge = ((const Line *)VG_(indexXA)(lines, i))->edge;

        if (edge && edge->is_helper) {
            write_scope(writer, edge->site, &scope);
            writer_record(writer, "code-call %s %u %llu %llu\n",
                          has_ops ? op_calling(place_in_thread(edge->site, 0), edge->callee) : "-",
                          edge->callee->output_id, edge->calls, edge->cost[EVENT_IR]);
        }
    }
}

/* In all threads, as are the counts. By this a reader knows if it has all of their files. */
static ULong generated_cost(void)
{
    ULong cost = 0;

    for (Word i = 0; i < array_size(places_all()); i++) {
        const Place *place = list_at(places_all(), i);

        cost += place->key.function->kind == FUNCTION_TCG ? place->cost[EVENT_IR] : 0;
    }
    return cost;
}

void op_records_write(Writer *writer, const XArray *lines)
{
    if (options.dump_ops) {
        writer_record(writer, "ops %s %llu%s", structures_lack() ? "no" : "yes",
                      writer->holds_process ? generated_cost() : 0, structures_lack() ? "" : "\n");
    }
    if (options.dump_ops && structures_lack()) {
        writer_end_text(writer, structures_lack());
    }
    if (writer->holds_process) {
        write_counts(writer);
    }
    if (options.dump_ops || options.dump_instr) {
        write_calls(writer, lines);
    }
}

void op_records_write_host_insn(Writer *writer, const HostCode *code, const HostInsn *insn)
{
    if (insn->op) {
        writer_start(writer, "host-role");
        writer_word(writer, role_name(insn->role));
        writer_number(writer, insn->op - code->ops->ops + 1);
        file_put(writer->file, "\n");
    }
    if (insn->field) {
        writer_start(writer, "host-field");
        writer_end_text(writer, state_field_name(insn->field));
    }
}

void op_records_write_host_code(Writer *writer, const HostCode *code)
{
    const OpList *list = code->ops;
    const HChar *text = list ? list->texts : NULL;

    for (UInt i = 0; list && i < list->count; i++, text += VG_(strlen)(text) + 1) {
        writer_start(writer, "host-op");
        writer_number(writer, op_start(list, &list->ops[i]));
        writer_number(writer, list->ops[i].row + 1U);
        writer_end_text(writer, text);
    }
}
