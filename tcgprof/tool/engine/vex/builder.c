/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/vex/builder.h"

#include "count/progress.h"
#include "count/reclaim.h"
#include "qemu/program.h"

#define HEAVIEST_CHARGE 127

static XArray *charges;
static XArray *slot_offsets; /* IRConst, each still without the superblock's first slot */

void builder_start(Builder *builder, IRSB *out, const Origin *origin)
{
    if (!charges) {
        charges = array_new("tcgprof.charges", sizeof(Charge));
        slot_offsets = array_new("tcgprof.slot-offsets", sizeof(IRConst *));
    }
    VG_(dropTailXA)(charges, array_size(charges));
    VG_(dropTailXA)(slot_offsets, array_size(slot_offsets));
    *builder = (Builder){
        .out = out,
        .origin = origin,
        .code = code_of(origin->span.function),
        .address = origin->address,
        .run_slot = -1,
        .bumped_at = -1,
    };
}

void builder_finish(Builder *builder, Addr key, UInt serial)
{
    SizeT charge_bytes = array_size(charges) * sizeof(Charge);
    Superblock *block = VG_(malloc)("tcgprof.block", sizeof *block + charge_bytes);

    *block = (Superblock){
        .node.key = key,
        .code = builder->code,
        .sites = builder->sites,
        .start = builder->origin->address,
        .serial = serial,
        .bytes = builder->address + builder->length - builder->origin->address,
        .slot_count = builder->slot_count,
        .charge_count = array_size(charges),
    };
    if (charge_bytes) {
        VG_(memcpy)(block->charges, VG_(indexXA)(charges, 0), charge_bytes);
    }
    reclaim_add_superblock(block);
    for (Word i = 0; i < array_size(slot_offsets); i++) {
        ((IRConst *)list_at(slot_offsets, i))->Ico.U64 += block->first_slot * sizeof(ULong);
    }
    for (CallSite *site = block->sites; site; site = site->next) {
        site->slot += block->first_slot;
    }
}

static UShort current_offset(const Builder *builder)
{
    return builder->address - builder->origin->address;
}

void builder_charge(Builder *builder, void *target, UInt event, Int weight)
{
    Word count = array_size(charges);

    if (builder->run_slot < 0) {
        builder->run_slot = (Int)builder->slot_count++;
        builder->run_first_charge = count;
    } else if (!builder->can_fault) {
        /* Only a fault needs to tell this instruction from the one before. */
        Charge *last = VG_(indexXA)(charges, count - 1);

        if (last->target == target && last->event == event && last->slot == builder->run_slot &&
            last->weight < HEAVIEST_CHARGE) {
            last->weight += weight;
            return;
        }
    }
    VG_(addToXA)
    (charges, &(Charge){target, builder->run_slot, current_offset(builder), 0, event, weight});
}

static ULong run_total(const Builder *builder, Event event)
{
    ULong total = 0;

    for (Word i = builder->run_first_charge; i < array_size(charges); i++) {
        const Charge *charge = VG_(indexXA)(charges, i);

        total += charge->slot == builder->run_slot && charge->event == event ? charge->weight : 0;
    }
    return total;
}

static void count_run_at(Builder *builder, Int offset)
{
    IRSB *out = builder->out;

    if (builder->run_slot < 0 || builder->bumped_at >= 0) {
        return;
    }
    builder->bumped_at = offset;
    builder_add_to_slot(builder, builder->run_slot, ir_word(1));
    if (builder->code->metered) {
        ir_put(out, THREAD_REG(meter),
               ir_offset(out, ir_get(out, THREAD_REG(meter)), (Long)run_total(builder, EVENT_IR)));
    }
    if (count_keeps_progress) {
        ULong steps = run_total(builder, program.mode == QEMU_NONE ? EVENT_IR : EVENT_GI);

        if (steps) {
            ir_add_to(out, ir_pointer(&count_progress), 0, ir_word(steps));
        }
    }
}

void builder_count_run(Builder *builder)
{
    count_run_at(builder, current_offset(builder));
}

void builder_end_run(Builder *builder)
{
    if (builder->run_slot < 0) {
        return;
    }
    /* A run that began after a branch within the instruction is counted after all its accesses. */
    count_run_at(builder, current_offset(builder) + 1);
    for (Word i = builder->run_first_charge; i < array_size(charges); i++) {
        Charge *charge = VG_(indexXA)(charges, i);

        if (charge->slot == builder->run_slot) {
            charge->bumped_at = builder->bumped_at;
        }
    }
    builder->run_slot = -1;
    builder->bumped_at = -1;
}

UInt builder_counter(Builder *builder, Event event)
{
    VG_(addToXA)
    (charges, &(Charge){builder->place, builder->slot_count, OFFSET_NONE, OFFSET_NONE, event, 1});
    return builder->slot_count++;
}

CallSite *builder_site(Builder *builder, Entry entry, Bool is_direct, Bool is_inline)
{
    CallSite *site = VG_(malloc)("tcgprof.site", sizeof *site);

    *site = (CallSite){builder->sites, builder->place, builder->slot_count,
                       entry,          is_direct,      is_inline};
    builder->sites = site;
    builder->slot_count += is_direct ? 1 : 2;
    return site;
}

/* Reading them again for each use is as cheap as keeping them in a register that may be spilled. */
IRExpr *builder_slots(Builder *builder)
{
    return ir_get(builder->out, THREAD_REG(slots));
}

IRExpr *builder_slot_address(Builder *builder, IRExpr *slots, UInt slot)
{
    IRExpr *offset = ir_word(slot * sizeof(ULong));

    list_add(&slot_offsets, offset->Iex.Const.con);
    return ir_binop(builder->out, Iop_Add64, slots, offset);
}

void builder_add_to_slot(Builder *builder, UInt slot, IRExpr *amount)
{
    IRSB *out = builder->out;
    IRExpr *slots = builder_slots(builder);
    IRExpr *old = ir_load(out, Ity_I64, builder_slot_address(builder, slots, slot));

    ir_store(out, builder_slot_address(builder, slots, slot), 0,
             ir_binop(out, Iop_Add64, old, amount));
}

IRExpr *builder_sp(Builder *builder)
{
    return builder->sp ? builder->sp : ir_get(builder->out, HOST_SP);
}

void builder_call(Builder *builder, IRExpr *guard, const HChar *name, void *function,
                  IRExpr **arguments)
{
    IRDirty *call = ir_call(builder->out, guard, name, function, arguments);

    call->nFxState = 1;
    call->fxState[0].fx = Ifx_Modify;
    call->fxState[0].offset = THREAD_REG(slots);
    call->fxState[0].size = sizeof(ThreadRegs);
    call->fxState[0].nRepeats = 0;
    call->fxState[0].repeatLen = 0;
}
