/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/calls.h"

#include "base/options.h"
#include "count/guest.h"
#include "count/transfer.h"

static IRExpr *load_at(Builder *builder, IRExpr *base, Long offset)
{
    return ir_load(builder->out, Ity_I64, ir_offset(builder->out, base, offset));
}

static IRExpr *load_slot(Builder *builder, IRExpr *slots, UInt slot)
{
    return ir_load(builder->out, Ity_I64, builder_slot(builder, slots, slot));
}

static void store(Builder *builder, const void *member, IRExpr *value)
{
    ir_store(builder->out, builder_address(builder, member), value);
}

static IRExpr *stack_pointer(Builder *builder)
{
    return ir_assign(builder->out, IRExpr_Get(HOST_SP, Ity_I64));
}

/* Lets the code of an indirect site find a target by itself, once that has come twice in a row. */
static void missed_site(const Exit *exit, Addr target)
{
    ULong *site = thread_regs.slots + exit->slot;

    if (!exit->target && site[SITE_TARGET] == -target) {
        site[SITE_CALLEE_SLOTS] = (Addr)context_cached(site[SITE_ARC])->slots;
    }
    transfer_through(exit, target);
}

static void missed_direct_call(const Exit *exit)
{
    thread_regs.slots = thread_regs.top->caller.slots;
    transfer_through(exit, exit->target);
}

void calls_jump(Builder *builder, const Exit *exit, IRExpr *target)
{
    IRSB *out = builder->out;
    Range bounds = builder->plan.origin->span.bounds;
    IRExpr *slots = builder_load(builder, &thread_regs.slots);
    IRExpr *callee = load_slot(builder, slots, exit->slot + SITE_CALLEE_SLOTS);

    if (!exit->target) {
        IRExpr *difference =
            ir_binop(out, Iop_Add64, target, load_slot(builder, slots, exit->slot + SITE_TARGET));

        callee = ir_choose(out, ir_is_zero(out, difference), callee, ir_word(0));
    }
    IRExpr *entered = ir_choose(out, ir_is_zero(out, callee), slots, callee);

    store(builder, &thread_regs.slots, entered);
    if (!exit->target) {
        ir_add_to(out, entered, SLOT_CALLS * sizeof(ULong),
                  ir_unop(out, Iop_1Uto64, ir_binop(out, Iop_CmpNE64, callee, ir_word(0))));
    }
    /* A switch statement stays in its function, and needs nothing done. */
    if (!exit->target && exit->way == WAY_JUMP && !options.collect_jumps) {
        IRExpr *stays = ir_binop(out, Iop_CmpLT64U, ir_offset(out, target, -(Long)bounds.start),
                                 ir_word(bounds.end - bounds.start));

        callee = ir_binop(out, Iop_Or64, callee, ir_unop(out, Iop_1Uto64, stays));
    }
    ir_call(out, ir_is_zero(out, callee), IR_HELPER(missed_site),
            mkIRExprVec_2(builder_keep_exit(builder, exit), target));
}

void calls_call(Builder *builder, const Exit *exit, IRExpr *target)
{
    IRSB *out = builder->out;
    IRExpr *slots = builder_load(builder, &thread_regs.slots);
    IRExpr *top = ir_add_to(out, builder->regs, offsetof(ThreadRegs, top), ir_word(sizeof(Frame)));

    if (frame_default_resume) {
        ir_store(out, ir_offset(out, top, offsetof(Frame, resume)),
                 ir_pointer(frame_default_resume));
    }
    ir_store(out, ir_offset(out, top, offsetof(Frame, caller)), slots);
    ir_store(out, ir_offset(out, top, offsetof(Frame, sp)), stack_pointer(builder));
    ir_store(out, ir_offset(out, top, offsetof(Frame, return_address)),
             ir_word(exit->return_address));
    if (!exit->target) {
        calls_jump(builder, exit, target);
        return;
    }
    IRExpr *callee = load_slot(builder, slots, exit->slot + SITE_CALLEE_SLOTS);

    store(builder, &thread_regs.slots, callee);
    ir_call(out, ir_is_zero(out, callee), IR_HELPER(missed_direct_call),
            mkIRExprVec_1(builder_keep_exit(builder, exit)));
}

/* The code pops a frame afterwards, so this leaves one for it. */
static void missed_return(Addr target)
{
    transfer_return(target);
    (++thread_regs.top)->caller.slots = thread_regs.slots;
}

void calls_return(Builder *builder, IRExpr *target)
{
    IRSB *out = builder->out;
    IRExpr *top = builder_load(builder, &thread_regs.top);
    IRExpr *expected = load_at(builder, top, offsetof(Frame, return_address));

    if (transfer_checks_sp()) {
        IRExpr *sp =
            ir_offset(out, load_at(builder, top, offsetof(Frame, sp)), HOST_RETURN_ADDRESS_BYTES);

        expected = ir_choose(out, ir_binop(out, Iop_CmpEQ64, sp, stack_pointer(builder)), expected,
                             ir_word(~0UL));
    }
    ir_call(out, ir_binop(out, Iop_CmpNE64, expected, target), IR_HELPER(missed_return),
            mkIRExprVec_1(target));
    top = builder_load(builder, &thread_regs.top);
    store(builder, &thread_regs.slots, load_at(builder, top, offsetof(Frame, caller)));
    store(builder, &thread_regs.top, ir_binop(out, Iop_Sub64, top, ir_word(sizeof(Frame))));
}

/* VEX computes the arguments even when there is no call, and an id takes one instruction. */
static void switch_guest(UWord id)
{
    guest_function_runs(code_by_id(id), NULL, 0);
}

void calls_switch_guest(Builder *builder)
{
    IRSB *out = builder->out;
    const Plan *plan = &builder->plan;

    if (options.guest_stacks) {
        ir_call(out, NULL, IR_HELPER(guest_function_runs),
                mkIRExprVec_3(ir_pointer(plan->code), ir_pointer(plan->origin->tb),
                              ir_word(plan->origin->address)));
        return;
    }
    IRExpr *running = load_slot(builder, builder_load(builder, &thread_regs.slots), SLOT_FUNCTION);

    ir_call(out, ir_binop(out, Iop_CmpNE64, running, ir_word(plan->code->id)),
            IR_HELPER(switch_guest), mkIRExprVec_1(ir_word(plan->code->id)));
}
