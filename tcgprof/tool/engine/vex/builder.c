/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/builder.h"

#include "count/count.h"
#include "count/thread.h"

typedef struct {
    VgHashNode node;
    XArray *exits;
    ULong superblock[];
} Translation;

static VgHashTable *translations;

/*
 * The first word of each thread's shadow registers points to thread_regs. As a constant, that
 * address could take two instructions each time that it is used.
 */
void builder_thread_starts(ThreadId tid)
{
    const ThreadRegs *regs = &thread_regs;

    VG_(set_shadow_regs_area)(tid, 1, 0, sizeof(Addr), (const UChar *)&regs);
}

void builder_start(Builder *builder, IRSB *out, const Origin *origin)
{
    *builder = (Builder){.out = out,
                         .self = ir_word(0),
                         .regs = ir_assign(out, IRExpr_Get(HOST_STATE_BYTES, Ity_I64))};
    builder->names_self =
        IRStmt_Store(Iend_LE, builder_address(builder, &thread_regs.block), builder->self);
    addStmtToIRSB(out, builder->names_self);
    plan_start(&builder->plan, origin);
}

void builder_finish(Builder *builder, Addr key)
{
    Translation *translation =
        VG_(malloc)("tcgprof.translation", sizeof *translation + plan_bytes(&builder->plan));

    if (!translations) {
        translations = VG_(HT_construct)("tcgprof.translations");
    }
    *translation = (Translation){{NULL, key}, builder->exits};
    builder->self->Iex.Const.con->Ico.U64 =
        (UWord)plan_finish(&builder->plan, translation->superblock);
    VG_(HT_add_node)(translations, translation);
    if (!builder->may_fault) {
        builder->names_self->tag = Ist_NoOp;
    }
}

void builder_discarded(Addr key)
{
    Translation *translation = translations ? VG_(HT_remove)(translations, key) : NULL;

    if (!translation) {
        return;
    }
    count_superblock_discarded((Superblock *)translation->superblock);
    for (Word i = 0; i < array_size(translation->exits); i++) {
        VG_(free)(list_at(translation->exits, i));
    }
    array_free(translation->exits);
    VG_(free)(translation);
}

IRExpr *builder_keep_exit(Builder *builder, const Exit *exit)
{
    Exit *copy = VG_(malloc)("tcgprof.exit", sizeof *copy);

    *copy = *exit;
    list_add(&builder->exits, copy);
    return ir_pointer(copy);
}

IRExpr *builder_address(Builder *builder, const void *member)
{
    return ir_offset(builder->out, builder->regs,
                     (const UChar *)member - (const UChar *)&thread_regs);
}

IRExpr *builder_load(Builder *builder, const void *member)
{
    return ir_load(builder->out, Ity_I64, builder_address(builder, member));
}

IRExpr *builder_slot(Builder *builder, IRExpr *slots, UInt slot)
{
    return ir_offset(builder->out, slots, slot * (Long)sizeof(ULong));
}

void builder_add_to_slot(Builder *builder, UInt slot, IRExpr *amount)
{
    ir_add_to(builder->out, builder_load(builder, &thread_regs.slots), slot * (Long)sizeof(ULong),
              amount);
}

void builder_count(Builder *builder, Event event, IRExpr *amount)
{
    builder_add_to_slot(builder, plan_counters(&builder->plan, &event, 1), amount);
}
