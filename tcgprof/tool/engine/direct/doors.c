/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/doors.h"

#include "base/options.h"
#include "count/guest.h"
#include "count/hook.h"
#include "count/thread.h"
#include "repeat/sched/turns.h"

Door door_between(const Function *from, const Function *to)
{
    return to->kind == FUNCTION_TCG && from != to ? DOOR_GUEST : DOOR_PLAIN;
}

static Mem fixed_slot(Reg slots, UInt slot)
{
    return mem_at(slots, slot * sizeof(ULong));
}

/*
 * As guest_function_runs(). TCG keeps nothing in the flags from one guest instruction to the next.
 */
static void emit_guest_switch(const Trace *trace, const FunctionCode *code)
{
    emit_compare_constant_32(fixed_slot(SLOTS, SLOT_FUNCTION), code->id);
    if (options.guest_stacks) {
        emit_branch(IF_NOT_EQUAL, traces_stub(STOP_GUEST, trace, cpu_stop_briefly));
        return;
    }

    UChar *same = emit_skip_if(IF_EQUAL);

    if (guest_is_prologue(code)) {
        emit_load(SCRATCH, fixed_slot(SLOTS, SLOT_FUNCTION));
        emit_store(mem_fixed(&thread_regs.last_guest), SCRATCH);
    }
    emit_constant(SCRATCH, (Addr)&code->sibling);
    emit_load(SCRATCH, mem_at(SCRATCH, 0));
    emit_store(mem_fixed(&thread_regs.slots), SLOTS);
    emit_load(SLOTS, fixed_slot(SLOTS, SLOT_FAMILY));
    emit_compare(SLOTS, fixed_slot(SCRATCH, SLOT_FAMILY));
    emit_branch(IF_NOT_EQUAL, traces_stub(STOP_GUEST, trace, cpu_stop_without_slots));
    emit_move(SLOTS, SCRATCH);
    emit_increment(fixed_slot(SLOTS, SLOT_CALLS));
    emit_label(same);
}

void doors_emit(Trace *trace, const FunctionCode *code, Door door)
{
    if (door == DOOR_CALL) {
        trace->doors[DOOR_CALL] = emit_next;
        emit_move(RSP, SCRATCH);
    }
    if (door != DOOR_PLAIN && code->function->kind == FUNCTION_TCG) {
        trace->doors[DOOR_GUEST] = emit_next;
        emit_guest_switch(trace, code);
    }
}

UChar *door_of(Trace *trace, Door door)
{
    if (!trace->doors[door]) {
        doors_emit(trace, trace->block->code, door);
        emit_jump(trace->doors[DOOR_PLAIN]);
    }
    return trace->doors[door];
}

/* Stops if the MMX register has any bit set; or with `if_zero`, unless its top bits have. */
static void emit_stop_on(Mmx reg, Bool if_zero, StopKind kind, const Trace *trace)
{
    emit_move(SCRATCH, RCX);
    if (if_zero) {
        emit_top_16_bits(RCX, reg);
        emit_lea(RCX, mem_at(RCX, -0xffff));
    } else {
        emit_from_mmx(RCX, reg);
    }

    UChar *goes_on = emit_skip_if_rcx_zero();

    emit_move(RCX, SCRATCH);
    emit_jump(traces_stub(kind, trace, cpu_stops[0]));
    emit_label(goes_on);
    emit_move(RCX, SCRATCH);
}

/* Compares whole aligned words, so as to stay within the code's pages. */
static void emit_code_check(const Trace *trace)
{
    Addr first = VG_ROUNDDN(trace->address, sizeof(ULong));
    Addr end = trace->address + trace->bytes;

    emit_constant(SCRATCH, first);
    emit_mmx_registers(MMX_XOR, MMX_SCRATCH_2, MMX_SCRATCH_2);
    for (Addr word = first; word < end; word += sizeof(ULong)) {
        ULong mask = ~0ULL << 8 * (MAX(trace->address, word) - word) &
                     ~0ULL >> 8 * (word + sizeof(ULong) - MIN(end, word + sizeof(ULong)));

        emit_mmx(MMX_LOAD, MMX_SCRATCH, mem_at(SCRATCH, word - first));
        emit_mmx(MMX_XOR, MMX_SCRATCH, traces_constant(*(const ULong *)word));
        if (~mask) {
            emit_mmx(MMX_AND, MMX_SCRATCH, traces_constant(mask));
        }
        emit_mmx_registers(MMX_OR, MMX_SCRATCH_2, MMX_SCRATCH);
    }
    emit_stop_on(MMX_SCRATCH_2, False, STOP_CHANGED, trace);
}

void doors_emit_checks(Trace *trace, const Origin *origin, const Insn *first, Bool checks_code)
{
    trace->doors[DOOR_PLAIN] = emit_next;
    if (checks_code) {
        emit_code_check(trace);
    }
    if (options.guest_stacks && origin->tb && origin->tb->code.start == origin->address) {
        emit_compare_constant_32(mem_fixed(&thread_regs.guest_transfer), 0);
        emit_branch(IF_GREATER, traces_stub(STOP_GUEST, trace, cpu_stop_briefly));
        trace->past_guest = emit_next - trace->doors[DOOR_PLAIN];
    }
    trace->turn_point = turn_point_before(origin, insn_is_atomic(first));
    if (trace->turn_point == TURN_TB) {
        emit_from_mmx(SCRATCH, PROGRESS);
        emit_test(SCRATCH);
        emit_branch(IF_NOT_NEGATIVE, traces_stub(STOP_TURN, trace, cpu_stops[0]));
    } else if (trace->turn_point != TURN_NONE) {
        emit_stop_on(PROGRESS, True, STOP_TURN, trace);
    }
    trace->past_turn = emit_next - trace->doors[DOOR_PLAIN];
    if (hook_precedes(origin, first)) {
        traces_emit_stop(STOP_HOOK, trace, cpu_stops[0]);
    }
    trace->past_hook = emit_next - trace->doors[DOOR_PLAIN];
}

/* A door that is still to be made cannot be emitted here, in the middle of other code. */
static void aim(UChar *displacement, Addr target, const Function *from, Door door)
{
    const Trace *trace = traces_full() ? NULL : traces_find(target);
    const UChar *code =
        !trace ? NULL
               : trace->doors[door == DOOR_CALL ? door
                                                : door_between(from, trace->block->code->function)];

    if (!code) {
        Link *link = traces_take(sizeof *link);

        *link = (Link){target, displacement, from, door};
        code = traces_stub(STOP_LINK, link, door == DOOR_CALL ? cpu_stop_called : cpu_stops[0]);
    }
    emit_aim(displacement, code);
}

void doors_emit_jump(Addr target, const Function *from)
{
    aim(emit_jump(emit_next), target, from, DOOR_PLAIN);
}

void doors_emit_call(Addr target)
{
    aim(emit_call(emit_next), target, NULL, DOOR_CALL);
}

void doors_emit_branch(Condition condition, Addr target, const Function *from)
{
    aim(emit_branch(condition, emit_next), target, from, DOOR_PLAIN);
}
