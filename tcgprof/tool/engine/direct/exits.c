/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/exits.h"

#include "count/thread.h"
#include "engine/direct/caches.h"
#include "engine/direct/calls.h"
#include "engine/direct/counters.h"
#include "engine/direct/doors.h"
#include "engine/direct/flags.h"

/* The most that emit_goto_tb() emits. */
#define GOTO_TB_BYTES 48

static TraceExit *keep(const TraceExit *model)
{
    TraceExit *edge = traces_take(sizeof *edge);

    *edge = *model;
    return edge;
}

static const Function *function_of(const TraceExit *edge)
{
    return edge->exit.place->key.function;
}

/* It changes the flags, and goes to `stop` once the time slice is over. */
static void emit_jump_while_in_time(const TraceExit *edge, const UChar *stop)
{
    emit_from_mmx(SCRATCH, STEPS);
    emit_test(SCRATCH);
    if (edge->exit.way == WAY_JUMP) {
        emit_branch(IF_NOT_NEGATIVE, stop);
        calls_emit_jump(edge, True);
    } else {
        doors_emit_branch(IF_NEGATIVE, edge->exit.target, function_of(edge));
        emit_jump(stop);
    }
}

/* To a known address. Only a loop or another function needs the edge to last. */
static void emit_direct_jump(const TraceExit *edge, Bool may_change_flags)
{
    UChar *due = NULL;

    if (edge->exit.loops && may_change_flags) {
        emit_jump_while_in_time(edge, traces_stub(STOP_EXIT, edge, cpu_stops[0]));
        return;
    }
    if (edge->exit.loops) {
        emit_move(SCRATCH, RCX);
        emit_top_16_bits(RCX, STEPS);
        due = emit_skip_if_rcx_zero();
        emit_move(RCX, SCRATCH);
    }
    if (edge->exit.way == WAY_JUMP) {
        calls_emit_jump(edge, may_change_flags);
    } else {
        doors_emit_jump(edge->exit.target, function_of(edge));
    }
    if (due) {
        emit_label(due);
        emit_move(RCX, SCRATCH);
        emit_jump(traces_stub(STOP_EXIT, edge, cpu_stops[0]));
    }
}

/* A switch statement stays in its function, and is found in a table. The rest go by the site. */
static void emit_indirect_jump(const TraceExit *edge)
{
    emit_store(mem_fixed(&cpu.spilled[0]), RCX);
    emit_top_16_bits(RCX, STEPS);
    emit_lea(RCX, mem_at(RCX, -0xffff));

    UChar *has_time = emit_skip_if_rcx_zero();
    UChar *stop = traces_stub(STOP_EXIT, edge, cpu_stop_spilled);

    emit_jump(stop);
    emit_label(has_time);
    if (function_of(edge)->kind == FUNCTION_PLT) {
        calls_emit_indirect_jump(edge);
        emit_jump(stop);
        return;
    }
    emit_store(mem_fixed(&cpu.spilled[1]), SLOTS);
    emit_low_16_bits(SLOTS, SCRATCH);
    emit_lea(SLOTS, mem_sum(SLOTS, SLOTS, 0));
    emit_load(RCX, mem_in_table(&traces_switches->key, SLOTS, 3));
    emit_lea(RCX, mem_sum(RCX, SCRATCH, JUMP_SALT(function_of(edge)->code)));

    UChar *stays = emit_skip_if_rcx_zero();

    emit_load(SLOTS, mem_fixed(&cpu.spilled[1]));
    calls_emit_indirect_jump(edge);
    emit_jump(stop);
    emit_label(stays);
    emit_load(SCRATCH, mem_in_table(&traces_switches->code, SLOTS, 3));
    emit_load(SLOTS, mem_fixed(&cpu.spilled[1]));
    emit_load(RCX, mem_fixed(&cpu.spilled[0]));
    emit_jump_to(SCRATCH);
}

/* No TB relies on the flags that another left. */
static void emit_goto_ptr(const TraceExit *edge)
{
    const UChar *stop = traces_stub(STOP_EXIT, edge, cpu_stop_without_slots);

    emit_store(mem_fixed(&thread_regs.slots), SLOTS);
    emit_from_mmx(SLOTS, STEPS);
    emit_test(SLOTS);
    emit_branch(IF_NOT_NEGATIVE, stop);
    emit_move(SLOTS, SCRATCH);
    emit_shift_right(SLOTS, __builtin_ctz(TCG_TB_ALIGNMENT / sizeof(JumpEntry)));
    emit_and_constant(SLOTS, (JUMP_ENTRIES - 1) * sizeof(JumpEntry));
    emit_compare(SCRATCH, mem_at(SLOTS, (Long)(Addr)&traces_tbs->key));
    emit_branch(IF_NOT_EQUAL, stop);
    emit_load(SCRATCH, mem_at(SLOTS, (Long)(Addr)&traces_tbs->code));
    emit_load(SLOTS, mem_fixed(&thread_regs.slots));
    emit_jump_to(SCRATCH);
}

/* QEMU patches the jump without a word, so it is compared at each pass. */
static void emit_goto_tb(TraceExit *edge)
{
    const UInt *displacement = (const UInt *)(edge->insn + 1);
    const UChar *stop = traces_stub(STOP_GOTO_TB, edge, cpu_stops[0]);
    Mem field = mem_fixed(displacement);

    edge->exit.target = insn_displaced((Addr)(displacement + 1));
    if (!fits_32_bits((Long)(Addr)displacement)) {
        emit_constant(SCRATCH, (Addr)displacement);
        field = mem_at(SCRATCH, 0);
    }
    emit_compare_constant_32(field, *displacement);
    emit_branch(IF_NOT_EQUAL, stop);
    if (edge->exit.target <= edge->insn) {
        emit_jump_while_in_time(edge, stop);
    } else {
        doors_emit_jump(edge->exit.target, function_of(edge));
    }
    tl_assert(emit_next - edge->code <= GOTO_TB_BYTES);
    emit_next = edge->code + GOTO_TB_BYTES;
}

Addr exits_update_goto_tb(TraceExit *edge)
{
    if (edge->exit.target != insn_displaced(edge->insn + EMIT_JUMP_BYTES)) {
        UChar *back = emit_next;

        emit_next = edge->code;
        emit_goto_tb(edge);
        emit_next = back;
    }
    return edge->exit.target;
}

void exits_emit_branch(UInt condition, const TraceExit *model, Holding holding)
{
    TraceExit *edge = keep(model);

    edge->holding = holding;
    edge->code = emit_branch(condition, traces_stub(STOP_SIDE_EXIT, edge, cpu_stops[holding]));
}

UChar *exits_emit_side(TraceExit *edge)
{
    emit_aim(edge->code, emit_next);
    copy_release(edge->holding);

    UChar *released = emit_next;

    caches_emit_simulation(edge);
    counters_emit_branch(edge->insn, edge->is_taken, edge->miss_slot);
    Bool may_change_flags = flags_are_dead(&edge->exit, True);
    counters_emit_exit(&edge->exit, may_change_flags);
    emit_direct_jump(edge, may_change_flags);
    return released;
}

void exits_emit_last(Copier *copier, const TraceExit *model, const Insn *insn)
{
    const Exit *exit = &model->exit;
    Bool is_goto_ptr = exit->way == WAY_STAY && !exit->target;
    Bool can_stop =
        exit->loops || insn->is_indirect || (exit->way != WAY_STAY && exit->way != WAY_RETURN);
    TraceExit *edge = can_stop ? keep(model) : NULL;
    Bool may_change_flags = flags_are_dead(exit, insn->kind >= INSN_BRANCH);

    copy_release(copier->holding);
    copier->holding = 0;
    caches_emit_simulation(model);
    if (model->is_branch) {
        counters_emit_branch(model->insn, model->is_taken, model->miss_slot);
    }
    counters_emit_exit(exit, may_change_flags);
    copier->is_counted = True;
    if (insn->is_indirect) {
        copy_target(copier, insn);
    }
    if (insn->is_indirect && exit->way != WAY_CALL) {
        counters_emit_indirect(model->insn, model->miss_slot);
    }
    if (exit->way == WAY_CALL) {
        calls_emit_call(copier, edge, may_change_flags);
    } else if (exit->way == WAY_RETURN) {
        calls_emit_return(copier, may_change_flags);
    } else if (exit->way == WAY_PUSHED_CALL) {
        traces_emit_stop(STOP_EXIT, edge, cpu_stops[0]);
    } else if (exit->way == WAY_GOTO_TB) {
        edge->code = emit_next;
        emit_goto_tb(edge);
    } else if (is_goto_ptr) {
        emit_goto_ptr(edge);
    } else if (insn->is_indirect) {
        emit_indirect_jump(edge);
    } else {
        emit_direct_jump(edge ? edge : model, may_change_flags);
    }
}
