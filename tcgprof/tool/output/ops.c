/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/ops.h"

#include "base/options.h"
#include "output/body.h"
#include "qemu/ops/structures.h"

typedef struct {
    const HChar *op;
    UInt callee;
    ULong calls;
    ULong cost;
} OpCall;

static Bool has_counts(const OpCounts *counts)
{
    ULong any = counts->executions;

    for (Role role = 0; role < ROLE_KINDS; role++) {
        any |= counts->costs[role];
    }
    return any != 0;
}

static void end_with_counts(Writer *writer, const OpCounts *counts)
{
    file_printf(writer->file, " %llu", counts->executions);
    for (Role role = 0; role < ROLE_KINDS; role++) {
        if (counts->costs[role]) {
            file_printf(writer->file, " %s %llu", role_name(role), counts->costs[role]);
        }
    }
    file_put(writer->file, "\n");
}

static Int kind_order(const void *a, const void *b)
{
    return VG_(strcmp)((*(OpKind *const *)a)->name, (*(OpKind *const *)b)->name);
}

static void write_kinds(Writer *writer)
{
    XArray *kinds = op_kinds() ? VG_(cloneXA)("tcgprof.kinds", op_kinds()) : NULL;

    array_sort(kinds, kind_order);
    for (Word i = 0; i < array_size(kinds); i++) {
        const OpKind *kind = list_at(kinds, i);

        if (has_counts(&kind->counts)) {
            writer_record(writer, "op %s", kind->name);
            end_with_counts(writer, &kind->counts);
        }
    }
    array_free(kinds);
}

static Int call_order(const void *a, const void *b)
{
    const OpCall *left = a;
    const OpCall *right = b;

    return left->op != right->op ? VG_(strcmp)(left->op, right->op)
                                 : ORDER(left->callee, right->callee);
}

static void write_calls(Writer *writer, const XArray *lines)
{
    XArray *calls = array_new("tcgprof.op-calls", sizeof(OpCall));

    for (Word i = 0; i < array_size(lines); i++) {
        const Edge *edge = ((const Line *)VG_(indexXA)(lines, i))->edge;

        if (edge && edge->is_helper) {
            const HChar *op = op_calling(place_in_thread(edge->site, 0), edge->callee);

            VG_(addToXA)
            (calls, &(OpCall){op, edge->callee->output_id, edge->calls, edge->cost[EVENT_IR]});
        }
    }
    array_sort(calls, call_order);
    for (Word i = 0; i < array_size(calls); i++) {
        const OpCall *call = VG_(indexXA)(calls, i);
        OpCall *next = i + 1 < array_size(calls) ? VG_(indexXA)(calls, i + 1) : NULL;

        if (next && call_order(call, next) == 0) {
            next->calls += call->calls;
            next->cost += call->cost;
        } else {
            writer_record(writer, "op-call %s %u %llu %llu\n", call->op, call->callee, call->calls,
                          call->cost);
        }
    }
    array_free(calls);
}

static void write_state(Writer *writer)
{
    const XArray *fields = state_fields();

    for (Word i = 0; i < array_size(fields); i++) {
        StateField *field = list_at(fields, i);

        if (field->loads || field->stores) {
            writer_record(writer, "state %d %llu %llu", field->offset, field->loads, field->stores);
            writer_end_text(writer, state_field_name(field));
        }
    }
}

/* In all threads, as are the counts. By this a reader knows if it has all of their files. */
static ULong generated_cost(void)
{
    ULong cost = 0;

    for (Word i = 0; i < array_size(places_all()); i++) {
        const Place *place = list_at(places_all(), i);

        cost += function_is_jit(place->key.function) ? place->cost[EVENT_IR] : 0;
    }
    return cost;
}

void op_records_write(Writer *writer, const XArray *lines)
{
    if (!options.dump_ops) {
        return;
    }
    writer_record(writer, "ops %s %llu", structures_lack() ? "no" : "yes",
                  writer->holds_process ? generated_cost() : 0);
    if (structures_lack()) {
        writer_end_text(writer, structures_lack());
    } else {
        file_put(writer->file, "\n");
        write_calls(writer, lines);
    }
    if (writer->holds_process) {
        write_kinds(writer);
        write_state(writer);
    }
}

/* The counts are those of all threads, so they fit no one thread's instruction. */
void op_records_write_guest_insn(Writer *writer, const Place *place)
{
    const OpCounts *counts =
        options.dump_ops && !options.separate_threads ? op_counts_at(place, False) : NULL;

    if (counts && has_counts(counts)) {
        writer_record(writer, "guest-ops");
        end_with_counts(writer, counts);
    }
}

void op_records_write_host_insn(Writer *writer, const HostCode *code, const HostInsn *insn)
{
    if (insn->op) {
        writer_record(writer, "host-role %s %ld\n", role_name(insn->role),
                      insn->op - code->ops->ops + 1);
    }
    if (insn->field) {
        writer_record(writer, "host-field");
        writer_end_text(writer, state_field_name(insn->field));
    }
}

void op_records_write_host_code(Writer *writer, const HostCode *code)
{
    const OpList *list = code->ops;
    const HChar *text = list ? list->texts : NULL;

    for (UInt i = 0; list && i < list->count; i++, text += VG_(strlen)(text) + 1) {
        writer_record(writer, "host-op %u %u", op_start(list, &list->ops[i]),
                      list->ops[i].row + 1U);
        writer_end_text(writer, text);
    }
}
