/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/calls.h"

#include "count/transfer.h"
#include "qemu/program.h"

#define FRAME(field, shift) ((Long)offsetof(Frame, field) + (shift) * (Long)sizeof(Frame))
#define CACHED(field) ((Long)(Addr)(&context_none.field))

static void call_transfer(Builder *builder, IRExpr *guard, const CallSite *site, IRExpr *slots,
                          IRExpr *target)
{
    builder_call(builder, guard, IR_HELPER(transfer_through),
                 mkIRExprVec_3(ir_pointer(site), slots, target));
}

void calls_at_exit(Builder *builder, const IRStmt *exit)
{
    Addr target = exit->Ist.Exit.dst->Ico.U64;

    if (!range_holds(builder->origin->span.bounds, target)) {
        call_transfer(builder, exit->Ist.Exit.guard, builder_site(builder, ENTRY_JUMP, True, False),
                      builder_slots(builder), ir_word(target));
    }
}

/* Switches to the context in the site's cache. */
static void enter_cached(Builder *builder, Entry entry, IRExpr *slots)
{
    IRSB *out = builder->out;
    Bool is_direct = out->next->tag == Iex_Const;
    const CallSite *site = builder_site(builder, entry, is_direct, True);
    IRExpr *cached = ir_load(out, Ity_I64, builder_slot_address(builder, slots, site->slot));

    if (!is_direct) {
        IRExpr *last = ir_load(out, Ity_I64, builder_slot_address(builder, slots, site->slot + 1));
        IRExpr *same = ir_binop(out, Iop_CmpEQ64, out->next, last);

        cached = ir_assign(out, IRExpr_ITE(same, cached, ir_word(0)));
    }
    ir_add_to(out, cached, CACHED(calls), ir_word(1));

    IRExpr *new_slots = ir_load_word(out, cached, CACHED(slots));
    IRExpr *missed = NULL;

    ir_put(out, THREAD_REG(slots), new_slots);
    if (is_direct) {
        /* VEX sets up a call's arguments before it tests the guard, so leave before that. */
        ir_exit(out, ir_binop(out, Iop_CmpNE64, new_slots, ir_word(0)), Ijk_Boring,
                out->next->Iex.Const.con->Ico.U64);
    } else {
        missed = ir_binop(out, Iop_CmpEQ64, new_slots, ir_word(0));
    }
    call_transfer(builder, missed, site, slots, out->next);
}

static void call(Builder *builder, IRExpr *return_address)
{
    IRSB *out = builder->out;
    const Tb *tb = builder->origin->tb;
    Bool restarts = tb && tb_in_slow_path(tb, builder->address);
    IRExpr *slots = builder_slots(builder);
    IRExpr *top = ir_get(out, THREAD_REG(top));

    ir_store(out, top, FRAME(return_address, 1), return_address);
    ir_store(out, top, FRAME(sp, 1),
             ir_offset(out, builder_sp(builder), restarts ? FRAME_RESTARTS : 0));
    ir_store(out, top, FRAME(caller, 1), slots);
    ir_put(out, THREAD_REG(top), ir_offset(out, top, sizeof(Frame)));
    enter_cached(builder, out->next->tag == Iex_Const ? ENTRY_CALL : ENTRY_POINTER_CALL, slots);
}

void calls_at_pushed_call(Builder *builder)
{
    call(builder, ir_load(builder->out, Ity_I64, builder_sp(builder)));
}

static void return_to_caller(Builder *builder)
{
    IRSB *out = builder->out;
    IRExpr *top = ir_get(out, THREAD_REG(top));
    IRExpr *expected = ir_load_word(out, top, FRAME(return_address, 0));
    IRExpr *differs;

    if (program.mode == QEMU_NONE) {
        /* Two coroutines can wait at one address. QEMU's switch by siglongjmp, not by a return. */
        IRExpr *sp = ir_offset(out, builder_sp(builder), -HOST_RETURN_ADDRESS_BYTES);
        IRExpr *wrong_sp = ir_binop(out, Iop_Xor64, sp, ir_load_word(out, top, FRAME(sp, 0)));
        IRExpr *wrong_address = ir_binop(out, Iop_Xor64, out->next, expected);

        differs = ir_binop(out, Iop_CmpNE64, ir_binop(out, Iop_Or64, wrong_sp, wrong_address),
                           ir_word(0));
    } else {
        differs = ir_binop(out, Iop_CmpNE64, out->next, expected);
    }

    IRExpr *slots = builder_slots(builder);

    ir_put(out, THREAD_REG(slots), ir_load_word(out, top, FRAME(caller, 0)));
    ir_put(out, THREAD_REG(top), ir_offset(out, top, -(Long)sizeof(Frame)));
    builder_call(builder, differs, IR_HELPER(transfer_return), mkIRExprVec_2(slots, out->next));
}

static void jump(Builder *builder)
{
    IRSB *out = builder->out;
    const Span *span = &builder->origin->span;

    if (out->next->tag == Iex_Const &&
        range_holds(span->bounds, out->next->Iex.Const.con->Ico.U64)) {
        return;
    }
    if (out->next->tag == Iex_Const || span->function->kind == FUNCTION_PLT) {
        enter_cached(builder, ENTRY_JUMP, builder_slots(builder));
        return;
    }

    /* Most are switch statements. */
    IRExpr *distance = ir_offset(out, out->next, -(Long)span->bounds.start);
    IRExpr *leaves =
        ir_binop(out, Iop_CmpLE64U, ir_word(span->bounds.end - span->bounds.start), distance);

    call_transfer(builder, leaves, builder_site(builder, ENTRY_JUMP, False, False),
                  builder_slots(builder), out->next);
}

/* After any other kind of ending, Valgrind's scheduler runs, and the thread is resumed afresh. */
void calls_at_end(Builder *builder)
{
    IRJumpKind kind = builder->out->jumpkind;
    Addr after = builder->address + builder->length;

    if (kind == Ijk_Call || kind == Ijk_NoRedir) {
        Addr frame_kind =
            range_holds(builder->origin->span.bounds, after) ? FRAME_CALL : FRAME_ODD_CALL;

        call(builder, ir_word(frame_kind << FRAME_KIND_SHIFT | after));
    } else if (kind == Ijk_Ret) {
        return_to_caller(builder);
    } else if (kind == Ijk_Boring) {
        jump(builder);
    }
}
