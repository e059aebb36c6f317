/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/ops/ops.h"

#include "base/options.h"
#include "count/observer.h"
#include "count/ops/generator.h"
#include "count/plan.h"
#include "qemu/ops/role.h"

/* `key` is that of the host instruction at hand, so that most ops need no counts of their own. */
static void tally_execution(Plan *plan, const Op *op, CodeKey key)
{
    if (op_kind(op)->class < OP_STARTS_INSN) {
        plan_tally(plan, &code_counts_for(&key)->executions, 1);
    }
}

/*
 * An op that needed no code, such as a move within the allocator, runs with the next one that did.
 * No label comes between, since all that lives on past a label has been stored by then.
 */
static void tally_start(Plan *plan, const Tb *tb, const OpList *list, const Op *op, CodeKey key)
{
    UInt start = op_start(list, op);

    tally_execution(plan, op, key);
    while (op > list->ops && op_start(list, --op) == start) {
        tally_execution(plan, op,
                        (CodeKey){tb->rows[op->row].place, op_kind(op), .role = ROLE_KINDS});
    }
}

static void note_call(const Plan *plan, const Op *op)
{
    Addr address = tcg_callee(&plan->insn);
    const Function *callee = origin_helper_at(address);

    if (callee) {
        op_note_call(op_kind(op), plan->place, callee);
    }
}

static void planning(Plan *plan, Tb *tb)
{
    UInt offset = tb ? plan->insn.address - tb->code.start : 0;
    Int env_offset = 0;
    TcgForm form = tb ? tcg_form(&plan->insn, &env_offset) : FORM_OTHER;
    Bool uses_state = form == FORM_LOADS_STATE || form == FORM_STORES_STATE;
    StateField *field = uses_state || form == FORM_POINTS_AT_STATE ? state_field(env_offset) : NULL;
    OpList *list = tb ? op_list_of(tb->code.start) : NULL;
    Op *op = list ? op_list_at(list, offset) : NULL;
    CodeKey key = {
        .place = plan->place,
        .op = op ? op_kind(op) : NULL,
        .field = uses_state ? field : NULL,
        .role = op ? role_of(tb, list, op, plan->insn.address, form) : ROLE_KINDS,
        .stores = form == FORM_STORES_STATE,
    };

    plan_tally(plan, &code_counts_for(&key)->ir, 1);
    if (op && offset == op_start(list, op)) {
        tally_start(plan, tb, list, op, key);
    }
    if (op) {
        note_call(plan, op);
    }
    if (tb && tb->host_code) {
        HostInsn *kept = tb_record_host_insn(tb->host_code, offset);

        kept->field = field;
        if (op && list->texts) {
            list->is_kept = True;
            tb->host_code->ops = list;
            kept->op = op;
            kept->role = key.role;
        }
    }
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
        .zero = code_counts_zero,
    };

    observer_add(&observer);
}
