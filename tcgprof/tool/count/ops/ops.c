/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/ops/ops.h"

#include "base/options.h"
#include "count/observer.h"
#include "count/ops/generator.h"
#include "count/plan.h"
#include "qemu/buffer.h"
#include "qemu/ops/role.h"
#include "qemu/program.h"

static StateField *tally_state(Plan *plan, TcgForm form, Int offset)
{
    if (form != FORM_LOADS_STATE && form != FORM_STORES_STATE && form != FORM_POINTS_AT_STATE) {
        return NULL;
    }

    StateField *field = state_field(offset);

    if (form != FORM_POINTS_AT_STATE) {
        plan_tally(plan, form == FORM_LOADS_STATE ? &field->loads : &field->stores, 1);
    }
    return field;
}

static void tally_execution(Plan *plan, const Op *op, const Place *place)
{
    OpKind *kind = op_kind(op);

    if (kind->class < OP_STARTS_INSN) {
        plan_tally(plan, &kind->counts.executions, 1);
        if (options.dump_instr) {
            plan_tally(plan, &op_counts_at(place, True)->executions, 1);
        }
    }
}

/*
 * An op that needed no code, such as a move within the allocator, runs with the next one that did.
 * No label comes between, since all that lives on past a label has been stored by then.
 */
static void tally_start(Plan *plan, const Tb *tb, const OpList *list, const Op *op)
{
    UInt start = op_start(list, op);

    tally_execution(plan, op, plan->place);
    while (op > list->ops && op_start(list, --op) == start) {
        tally_execution(plan, op, tb->rows[op->row].place);
    }
}

static void note_call(const Plan *plan, const Op *op)
{
    Addr address = tcg_callee(&plan->insn);
    const Function *callee =
        address && !range_holds(buffer.bounds, address) ? origin_target(address).function : NULL;

    if (callee) {
        op_note_call(op_kind(op), plan->place, callee);
    }
}

static void planning(Plan *plan, Tb *tb)
{
    UInt offset = plan->insn.address - tb->code.start;
    Int env_offset = 0;
    TcgForm form = tcg_form(&plan->insn, &env_offset);
    StateField *field = tally_state(plan, form, env_offset);
    OpList *list = op_list_of(tb->code.start);
    Op *op = list ? op_list_at(list, offset) : NULL;
    Role role = op ? role_of(tb, list, op, plan->insn.address, form) : ROLE_KINDS;

    if (op) {
        plan_tally(plan, &op_kind(op)->counts.costs[role], 1);
        if (options.dump_instr) {
            plan_tally(plan, &op_counts_at(plan->place, True)->costs[role], 1);
        }
        if (offset == op_start(list, op)) {
            tally_start(plan, tb, list, op);
        }
        note_call(plan, op);
    }
    if (tb->host_code) {
        HostInsn *kept = tb_record_host_insn(tb->host_code, offset);

        kept->field = field;
        if (op && list->texts) {
            list->is_kept = True;
            tb->host_code->ops = list;
            kept->op = op;
            kept->role = role;
        }
    }
}

static void zero(void)
{
    op_counts_zero();
    state_zero();
}

void ops_start(void)
{
    static const Observer observer = {
        .watches = generator_watches,
        .entered = generator_entered,
        .left = generator_left,
        .planning = planning,
        .stops_before = generator_stops_before,
        .stopped = generator_stopped,
        .zero = zero,
    };

    if (program.mode != QEMU_NONE) {
        observer_add(&observer);
    }
}
