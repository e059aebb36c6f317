/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/copy.h"

#include "count/thread.h"

#define MODRM_BASE_32 0x80

static void add_point(Copier *copier, UInt lent)
{
    Trace *trace = copier->trace;

    trace->points[trace->point_count++] =
        (FaultPoint){emit_next - trace->doors[DOOR_PLAIN], copier->index, copier->holding,
                     copier->is_counted, lent};
}

void copy_may_fault(Copier *copier)
{
    add_point(copier, 0);
}

static void acquire(Copier *copier, const Insn *insn)
{
    Holding wanted = insn->registers >> SCRATCH & (HOLDS_SCRATCH | HOLDS_SLOTS) & ~copier->holding;

    if (wanted & HOLDS_SCRATCH) {
        emit_load(SCRATCH, mem_fixed(&cpu.borrowed[0]));
    }
    if (wanted & HOLDS_SLOTS) {
        emit_store(mem_fixed(&thread_regs.slots), SLOTS);
        emit_load(SLOTS, mem_fixed(&cpu.borrowed[1]));
    }
    copier->holding |= wanted;
}

void copy_release(Holding holding)
{
    if (holding & HOLDS_SCRATCH) {
        emit_store(mem_fixed(&cpu.borrowed[0]), SCRATCH);
    }
    if (holding & HOLDS_SLOTS) {
        emit_store(mem_fixed(&cpu.borrowed[1]), SLOTS);
        emit_load(SLOTS, mem_fixed(&thread_regs.slots));
    }
}

static void set_displacement(UChar *modrm, Int value)
{
    __builtin_memcpy(modrm + 1, &value, sizeof value);
}

/*
 * An operand relative to rip that the cache cannot reach goes through a register. No instruction
 * with a memory operand uses rsi, rdi or rbp without naming it, nor r13 to r15.
 */
static void copy_far(Copier *copier, const Insn *insn)
{
    UInt lent = RDI + (insn->rex & REX_B ? 8 : 0);

    /* The decoder takes rip for rbp, so that one is free if the two before it are not. */
    for (UInt tries = 0; tries < 2 && insn->registers >> lent & 1; tries++) {
        lent--;
    }
    emit_store(mem_fixed(&cpu.spilled[0]), lent);
    emit_constant(lent, insn->target);
    add_point(copier, lent);

    UChar *modrm = emit_next + insn->modrm;

    emit_bytes(insn_bytes(insn), insn->length);
    *modrm = MODRM_BASE_32 | (*modrm & 0x38) | (lent & 7);
    set_displacement(modrm, 0);
    emit_load(lent, mem_fixed(&cpu.spilled[0]));
}

void copy_insn(Copier *copier, const Insn *insn)
{
    acquire(copier, insn);

    Long distance = (Long)(insn->target - (Addr)(emit_next + insn->length));
    UChar *modrm = emit_next + insn->modrm;

    if (insn->from_rip && !fits_32_bits(distance)) {
        copy_far(copier, insn);
        return;
    }
    add_point(copier, 0);
    emit_bytes(insn_bytes(insn), insn->length);
    if (insn->from_rip) {
        set_displacement(modrm, (Int)distance);
    }
}

/* Takes both registers back when the program's values in them have not changed. */
static void drop_holding(Copier *copier)
{
    if (copier->holding & HOLDS_SLOTS) {
        emit_load(SLOTS, mem_fixed(&thread_regs.slots));
    }
    copier->holding = 0;
}

void copy_target(Copier *copier, const Insn *insn)
{
    static const UChar through_scratch = SCRATCH & 7;

    if (insn->from_rip) {
        emit_constant(SCRATCH, insn->target);
        add_point(copier, 0);
        emit_load_operand(SCRATCH, &through_scratch, 1, REX_B, insn->segment);
        return;
    }
    acquire(copier, insn);
    add_point(copier, 0);
    emit_load_operand(SCRATCH, insn_bytes(insn) + insn->modrm, insn->length - insn->modrm,
                      insn->rex, insn->segment);
    drop_holding(copier);
}

void copy_operand_address(Copier *copier, const Insn *insn)
{
    InsnEncoding encoding = insn_encoding(insn);

    if (insn->from_rip) {
        emit_constant(SCRATCH, insn->target);
        return;
    }
    acquire(copier, insn);
    emit_operand_address(SCRATCH, insn_bytes(insn) + insn->modrm, encoding.operand_length,
                         insn->rex, encoding.short_addresses);
    drop_holding(copier);
}
