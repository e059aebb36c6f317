/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/plan.h"

#include "base/options.h"
#include "count/hook.h"
#include "count/jumps.h"
#include "count/observer.h"
#include "count/progress.h"
#include "count/reclaim.h"
#include "count/running.h"
#include "count/thread.h"
#include "qemu/program.h"

static Charge *charges;
static UInt charge_count;
static UInt charge_capacity;
static UChar lengths[PLAN_MAX_INSNS];

void plan_start(Plan *plan, const Origin *origin)
{
    *plan = (Plan){.origin = origin, .code = code_of(origin->span.function)};
    charge_count = 0;
}

static void add(Charge charge)
{
    if (charge_count == charge_capacity) {
        charge_capacity += charge_capacity + PLAN_MAX_INSNS;
        charges = VG_(realloc)("tcgprof.charges", charges, charge_capacity * sizeof *charges);
    }
    charges[charge_count++] = charge;
}

static void add_to_path(const Plan *plan, void *target, UInt event, Int weight)
{
    add((Charge){.target = target,
                 .at = plan->insn_count - 1,
                 .kind = CHARGE_PATH,
                 .event = event,
                 .weight = weight});
}

void plan_charge(Plan *plan, Event event)
{
    const Insn *insn = &plan->insn;
    const Span *span = &plan->origin->span;
    Addr target = insn->kind == INSN_BRANCH ? insn->target : insn->address;

    add_to_path(plan, plan->place, event, 1);
    if (event == EVENT_BC && options.collect_jumps && !function_is_jit(span->function) &&
        range_holds(span->bounds, target) &&
        (insn->kind == INSN_BRANCH || insn->kind == INSN_REP)) {
        plan_tally(plan, &jump_for(plan->place, objects_place(span, target), True)->executed, 1);
    }
}

void plan_tally(Plan *plan, ULong *number, Int weight)
{
    add_to_path(plan, number, EVENT_TALLY, weight);
}

UInt plan_counters(Plan *plan, const Event *events, UInt count)
{
    UInt slot = code_take_slots(plan->code, count);

    for (UInt i = 0; i < count; i++) {
        add((Charge){.target = plan->place,
                     .at = slot + i,
                     .kind = CHARGE_COUNTER,
                     .event = events[i],
                     .width = i ? 0 : count});
    }
    return slot;
}

Bool plan_takes(const Plan *plan, const Insn *insn)
{
    const Origin *origin = plan->origin;
    const Tb *tb = origin->tb;

    if (!range_holds(tb ? tb->code : origin->span.bounds, insn->address) ||
        (tb && tb->mixed &&
         tb_row_at(tb, insn->address)->place->key.function != origin->span.function)) {
        return False;
    }
    /* VEX drops a test whose outcome it knows, so the first two must not know what went before. */
    return insn->kind != INSN_DECLINED && insn->kind != INSN_REP &&
           !(insn_is_atomic(insn) && count_takes_turns) && plan->insn_count < PLAN_MAX_INSNS &&
           !hook_precedes(origin, insn);
}

/* What --dump-instr=yes and --keep-host-code=yes record of a TB. */
static void tally(Plan *plan, Tb *tb)
{
    TbCounts *counts = &tb->record->counts;
    const Insn *insn = &plan->insn;

    plan_tally(plan, &counts->cost, 1);
    if (insn->address == tb->code.start + tb->rows[0].start) {
        plan_tally(plan, &counts->executions, 1);
    }
    /* A goto_tb that is not chained goes on to its stub. */
    if (tb_is_goto_tb(tb, insn)) {
        tb_note_goto_tb(tb, insn);
        plan_tally(plan, &counts->chained, 1);
    }
    if (tb_starts_stub(tb, insn->address)) {
        plan_tally(plan, &counts->chained, -1);
    }
    if (tcg_is_goto_ptr(insn)) {
        plan_tally(plan, &counts->looked_up, 1);
    }
    if (tb->host_code) {
        HostInsn *kept = tb_record_host_insn(tb->host_code, insn->address - tb->code.start);
        Addr callee = tcg_callee(insn);

        kept->part = plan->place->key.part;
        kept->callee = origin_helper_at(callee);
        plan_tally(plan, &kept->count, 1);
    }
}

/* Guest instructions of another function are the hook's to count. */
static void plan_in_tb(Plan *plan, Tb *tb)
{
    const InsnStart *last = plan->row = tb_row_after(tb, plan->row, plan->insn.address);

    plan->place = tb_place(tb, last, &plan->insn);
    for (const InsnStart *row = tb_first_starting(tb, last, plan->insn.address); row <= last;
         row++) {
        plan->guest_transfer = row->transfer ? row->transfer : plan->guest_transfer;
        if (row->place->key.function == plan->code->function && plan->insn.length &&
            tb_row_is_insn(tb, row)) {
            add_to_path(plan, row->place, EVENT_GI, 1);
            plan->guest_insn_count++;
        }
    }
    if (tb->record && plan->insn.length) {
        tally(plan, tb);
    }
}

/* Tallies do not break a run of instructions that share one charge of Ir. */
static Charge *charge_before_tallies(void)
{
    UInt count = charge_count;

    while (count > 0 && charges[count - 1].kind == CHARGE_PATH &&
           charges[count - 1].event == EVENT_TALLY) {
        count--;
    }
    return count ? &charges[count - 1] : NULL;
}

void plan_insn(Plan *plan, const Insn *insn)
{
    const Origin *origin = plan->origin;

    if (plan->insn_count) {
        lengths[plan->insn_count - 1] = insn->address - plan->insn.address;
    }
    lengths[plan->insn_count++] = insn->length;
    plan->insn = *insn;
    plan->guest_transfer = 0;
    plan->mark = 0;
    if (origin->tb) {
        plan_in_tb(plan, origin->tb);
    } else if (function_is_jit(origin->span.function)) {
        plan->place = place_of_function(origin->span.function);
    } else {
        plan->place = objects_place(&origin->span, insn->address);
    }

    for (UInt i = 0; observers[i] && insn->length && origin->span.function->kind == FUNCTION_TCG;
         i++) {
        if (observers[i]->planning) {
            observers[i]->planning(plan, origin->tb);
        }
    }
    Charge *last = charge_before_tallies();

    if (!insn->length) {
        return;
    }
    if (last && last->kind == CHARGE_PATH && last->event == EVENT_IR &&
        last->target == plan->place) {
        last->weight++;
    } else {
        plan_charge(plan, EVENT_IR);
    }
}

static Way way_of_jump(const Plan *plan, Going going, Addr target)
{
    const Insn *insn = &plan->insn;
    Tb *tb = plan->origin->tb;
    Bool stays = range_holds(plan->origin->span.bounds, target);

    if (plan->code->function->kind != FUNCTION_TCG) {
        return stays ? WAY_STAY : WAY_JUMP;
    }
    if (tb && going == GOES_JUMPING && tb_is_goto_tb(tb, insn)) {
        return WAY_GOTO_TB;
    }
    if (tb && going == GOES_JUMPING) {
        tb_note_branch(tb, insn->address, target);
    }
    return stays || !tcg_is_pushed_call(insn) ? WAY_STAY : WAY_PUSHED_CALL;
}

/* Charges what only the next exit pays, with a weight of 1 before it and -1 after. */
static void charge_exit_alone(Plan *plan, Jump *jump, Bool repeats, Int weight)
{
    if (jump) {
        plan_tally(plan, &jump->taken, weight);
    }
    if (repeats && options.count_rep_once) {
        add_to_path(plan, plan->place, EVENT_IR, -weight);
        add_to_path(plan, plan->place, EVENT_BC, -weight);
    }
}

/* With --collect-jumps=yes, the record of a jump within a host function. */
static Jump *plan_jump(Plan *plan, const Exit *exit, Going going, Bool repeats)
{
    const Span *span = &plan->origin->span;
    Bool is_conditional = plan->insn.kind != INSN_JUMP;

    if (!options.collect_jumps || function_is_jit(span->function) || exit->way != WAY_STAY ||
        (going != GOES_JUMPING && !repeats) || plan->insn.kind < INSN_REP) {
        return NULL;
    }
    return jump_for(plan->place, objects_place(span, exit->target), is_conditional);
}

Exit plan_exit(Plan *plan, Going going, Addr target)
{
    const Tb *tb = plan->origin->tb;
    Addr after = insn_end(&plan->insn);
    Bool repeats = target == plan->insn.address && going != GOES_TO_CORE &&
                   (plan->insn.kind == INSN_REP || plan->insn.kind == INSN_DECLINED);
    UInt steps = plan->insn_count - (!plan->insn.length || (repeats && options.count_rep_once));
    Exit exit = {
        .target = target,
        .place = plan->place,
        .steps = steps,
        .mark = plan->mark,
        .progress = !count_keeps_progress()     ? 0
                    : program.mode == QEMU_NONE ? steps
                                                : plan->guest_insn_count,
        .way = going == GOES_CALLING     ? WAY_CALL
               : going == GOES_RETURNING ? WAY_RETURN
               : going == GOES_TO_CORE   ? WAY_STAY
                                         : way_of_jump(plan, going, target),
    };
    UInt width = 1;

    if (exit.way == WAY_CALL) {
        Addr kind = range_holds(plan->origin->span.bounds, after) ? FRAME_CALL : FRAME_ODD_CALL;

        exit.return_address = kind << FRAME_KIND_SHIFT | after;
    } else if (exit.way == WAY_PUSHED_CALL) {
        exit.return_address = tb && tb_in_slow_path(tb, plan->insn.address) ? FRAME_RESTARTS : 0;
    } else {
        exit.is_goto_ptr = plan->code->function->kind == FUNCTION_TCG && plan->insn.is_indirect;
        exit.loops =
            going == GOES_JUMPING && exit.way != WAY_GOTO_TB && target <= plan->insn.address;
    }
    if (exit.way == WAY_JUMP || exit.way == WAY_CALL || exit.way == WAY_PUSHED_CALL) {
        width = target ? DIRECT_SITE_SLOTS : INDIRECT_SITE_SLOTS;
    }
    exit.slot = code_take_slots(plan->code, width);

    Jump *jump = plan_jump(plan, &exit, going, repeats);

    charge_exit_alone(plan, jump, repeats, 1);
    add((Charge){.at = exit.slot, .kind = CHARGE_EXIT, .width = width, .index = charge_count});
    charge_exit_alone(plan, jump, repeats, -1);
    return exit;
}

SizeT plan_bytes(const Plan *plan)
{
    return sizeof(Superblock) + charge_count * sizeof *charges + plan->insn_count;
}

Superblock *plan_finish(const Plan *plan, void *memory)
{
    Superblock *block = memory;

    *block = (Superblock){plan->code, plan->origin->address, plan->insn_count, charge_count};
    for (UInt i = 0; i < charge_count; i++) {
        block->charges[i] = charges[i];
    }
    VG_(memcpy)(superblock_lengths(block), lengths, plan->insn_count);
    thread_load();
    reclaim_add_superblock(block);
    thread_store();
    return block;
}
