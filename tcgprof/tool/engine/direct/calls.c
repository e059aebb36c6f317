/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/calls.h"

#include "count/transfer.h"
#include "engine/direct/counters.h"
#include "engine/direct/doors.h"

#define RETURN_ADDRESS mem_at(RSP, -HOST_RETURN_ADDRESS_BYTES)

static const ULong frame_bytes = sizeof(Frame);

static Mem spilled_rcx(void)
{
    return mem_fixed(&cpu.spilled[0]);
}

/*
 * With rcx spilled, and the difference from the site's target in it, switches to the cached context
 * and sets cpu.go. On a miss it leaves SLOTS alone and goes to `miss`, or takes the skip returned.
 */
static UChar *emit_indirect_hit(const TraceExit *edge, const UChar *miss)
{
    UChar *same_target = emit_skip_if_rcx_zero();

    emit_jump(miss);
    emit_label(same_target);
    emit_load(RCX, slot_at(edge->exit.slot + SITE_CALLEE_SLOTS));
    UChar *no_code = emit_skip_if_rcx_zero();
    emit_load(SLOTS, slot_at(edge->exit.slot + SITE_CODE));
    emit_store(mem_fixed(&cpu.go), SLOTS);
    emit_move(SLOTS, RCX);
    emit_load(RCX, slot_at(SLOT_CALLS));
    emit_lea(RCX, mem_at(RCX, 1));
    emit_store(slot_at(SLOT_CALLS), RCX);
    emit_load(RCX, spilled_rcx());
    return no_code;
}

static void emit_target_difference(const TraceExit *edge)
{
    emit_load(RCX, slot_at(edge->exit.slot + SITE_TARGET));
    emit_lea(RCX, mem_sum(RCX, SCRATCH, 0));
}

/* Leaves the stack pointer on the shadow stack, for a call to add `resume`; the real one in
 * SCRATCH. */
static void emit_push_frame(Addr return_address)
{
    emit_lea(SCRATCH, RETURN_ADDRESS);
    emit_from_mmx(RSP, TOP);
    emit_mmx(MMX_ADD, TOP, mem_fixed(&frame_bytes));
    emit_lea(RSP, mem_at(RSP, 2 * sizeof(Frame)));
    if (fits_32_bits((Long)return_address)) {
        emit_push_constant((Int)return_address);
    } else {
        emit_push_memory(traces_constant(return_address));
    }
    emit_push(SCRATCH);
    emit_push(SLOTS);
}

static void emit_push_return_address(Copier *copier, Addr address)
{
    if (fits_32_bits((Long)address)) {
        copy_may_fault(copier);
        emit_store_constant(RETURN_ADDRESS, (Int)address);
    } else {
        emit_mmx(MMX_LOAD, MMX_SCRATCH, traces_constant(address));
        copy_may_fault(copier);
        emit_mmx(MMX_STORE, MMX_SCRATCH, RETURN_ADDRESS);
    }
}

/* Leaves rcx zero if the return has come to where it should. */
static void emit_return_difference(Addr expected)
{
    if (fits_32_bits((Long)expected)) {
        emit_load(RCX, RETURN_ADDRESS);
        emit_lea(RCX, mem_at(RCX, -(Long)expected));
    } else {
        emit_mmx(MMX_LOAD, MMX_SCRATCH, RETURN_ADDRESS);
        emit_mmx(MMX_SUBTRACT, MMX_SCRATCH, traces_constant(expected));
        emit_from_mmx(RCX, MMX_SCRATCH);
    }
}

/* Where the return comes to. The call's own way to a stop lies in the gap that the check leaves. */
static void emit_landing(TraceExit *edge, UChar *missed, const UChar *miss)
{
    edge->code = emit_next;
    emit_move(RSP, SCRATCH);
    emit_move(SCRATCH, RCX);
    emit_return_difference(edge->exit.return_address);

    UChar *matches = emit_skip_if_rcx_zero();

    emit_jump(cpu_stop_returned);
    emit_label(missed);
    emit_jump(miss);
    emit_label(matches);
    if (transfer_checks_sp()) {
        emit_from_mmx(RCX, TOP);
        emit_load(RCX, mem_at(RCX, offsetof(Frame, sp)));
        emit_not(RCX);
        emit_lea(RCX, mem_sum(RSP, RCX, 1 - HOST_RETURN_ADDRESS_BYTES));
        matches = emit_skip_if_rcx_zero();
        emit_jump(cpu_stop_returned);
        emit_label(matches);
    }
    emit_move(RCX, SCRATCH);
    emit_from_mmx(SCRATCH, TOP);
    emit_load(SLOTS, mem_at(SCRATCH, offsetof(Frame, caller)));
    emit_mmx(MMX_SUBTRACT, TOP, mem_fixed(&frame_bytes));
}

/* Where the return comes to, if it may change the flags. The stack pointer is still past `resume`.
 */
static void emit_short_landing(TraceExit *edge)
{
    Addr expected = edge->exit.return_address;

    edge->code = emit_next;
    if (fits_32_bits((Long)expected)) {
        emit_compare_constant(mem_at(SCRATCH, -HOST_RETURN_ADDRESS_BYTES), (Int)expected);
    } else {
        emit_compare_constant_32(mem_at(SCRATCH, -HOST_RETURN_ADDRESS_BYTES / 2), expected >> 32);
        emit_branch(IF_NOT_EQUAL, cpu_stop_returning);
        emit_compare_constant_32(mem_at(SCRATCH, -HOST_RETURN_ADDRESS_BYTES), expected);
    }
    emit_branch(IF_NOT_EQUAL, cpu_stop_returning);
    emit_load(SLOTS, mem_at(RSP, 0));
    emit_mmx(MMX_SUBTRACT, TOP, mem_fixed(&frame_bytes));
    emit_move(RSP, SCRATCH);
}

static void emit_short_call(TraceExit *edge)
{
    const Exit *exit = &edge->exit;
    const UChar *miss = traces_stub(STOP_EXIT, edge, cpu_stop_missed_call);

    if (exit->target) {
        emit_push_frame(exit->return_address);
        emit_load(SLOTS, slot_at(exit->slot + SITE_CALLEE_SLOTS));
        emit_test(SLOTS);
        emit_branch(IF_EQUAL, miss);
        doors_emit_call(exit->target);
    } else {
        counters_emit_indirect(edge->insn, edge->miss_slot);
        emit_store(mem_fixed(&cpu.go), SCRATCH);
        emit_add(SCRATCH, slot_at(exit->slot + SITE_TARGET));
        emit_push_frame(exit->return_address);
        emit_branch(IF_NOT_EQUAL, miss);
        emit_compare_constant(slot_at(exit->slot + SITE_CALLEE_SLOTS), 0);
        emit_branch(IF_EQUAL, miss);
        /* No register is free for the code's address, so it waits where the call will push. */
        emit_push_memory(slot_at(exit->slot + SITE_CODE));
        emit_lea(RSP, mem_at(RSP, sizeof(Addr)));
        emit_load(SLOTS, slot_at(exit->slot + SITE_CALLEE_SLOTS));
        emit_increment(slot_at(SLOT_CALLS));
        emit_call_through(mem_at(RSP, -(Long)sizeof(Addr)));
    }
    emit_short_landing(edge);
}

static void emit_call_keeping_flags(TraceExit *edge)
{
    const Exit *exit = &edge->exit;
    const UChar *miss =
        traces_stub(STOP_EXIT, edge, exit->target ? cpu_stop_direct_call : cpu_stop_indirect_call);
    UChar *missed;

    if (exit->target) {
        emit_push_frame(exit->return_address);
        emit_load(SLOTS, slot_at(exit->slot + SITE_CALLEE_SLOTS));
        emit_exchange(SLOTS, RCX);
        missed = emit_skip_if_rcx_zero();
        emit_exchange(SLOTS, RCX);
        doors_emit_call(exit->target);
    } else {
        counters_emit_indirect(edge->insn, edge->miss_slot);
        emit_store(mem_fixed(&cpu.go), SCRATCH);
        emit_store(spilled_rcx(), RCX);
        emit_target_difference(edge);
        emit_push_frame(exit->return_address);
        missed = emit_indirect_hit(edge, miss);
        emit_call_through(mem_fixed(&cpu.go));
    }
    emit_landing(edge, missed, miss);
}

void calls_emit_call(Copier *copier, TraceExit *edge, Bool may_change_flags)
{
    emit_push_return_address(copier, edge->exit.return_address & FRAME_ADDRESS_MASK);
    (may_change_flags ? emit_short_call : emit_call_keeping_flags)(edge);
}

/* Leaves the stack pointer that the program is to have in SCRATCH. QEMU's own is always sound. */
void calls_emit_return(Copier *copier, Bool may_change_flags)
{
    if (!may_change_flags) {
        copy_may_fault(copier);
        emit_load(SCRATCH, mem_at(RSP, 0));
    }
    emit_lea(SCRATCH, mem_at(RSP, HOST_RETURN_ADDRESS_BYTES));
    emit_from_mmx(RSP, TOP);
    emit_return();
}

void calls_emit_jump(const TraceExit *edge, Bool may_change_flags)
{
    const UChar *miss = traces_stub(STOP_EXIT, edge, cpu_stops[0]);
    Mem callee = slot_at(edge->exit.slot + SITE_CALLEE_SLOTS);

    if (may_change_flags) {
        emit_compare_constant(callee, 0);
        emit_branch(IF_EQUAL, miss);
        emit_load(SLOTS, callee);
        doors_emit_jump(edge->exit.target, NULL);
        return;
    }
    emit_move(SCRATCH, RCX);
    emit_load(RCX, callee);
    UChar *missed = emit_skip_if_rcx_zero();
    emit_move(SLOTS, RCX);
    emit_move(RCX, SCRATCH);
    doors_emit_jump(edge->exit.target, NULL);
    emit_label(missed);
    emit_move(RCX, SCRATCH);
    emit_jump(miss);
}

void calls_emit_indirect_jump(const TraceExit *edge)
{
    emit_target_difference(edge);

    UChar *missed = emit_indirect_hit(edge, traces_stub(STOP_EXIT, edge, cpu_stop_spilled));

    emit_jump_through(mem_fixed(&cpu.go));
    emit_label(missed);
}
