/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/counters.h"

#include "base/options.h"
#include "count/predictor.h"
#include "qemu/layout.h"

Bool counters_wanted;

/* MMX has no immediates. */
static ULong numbers[TB_MAX_INSNS + 1];

void counters_start(void)
{
    for (UInt i = 0; i < COUNT_OF(numbers); i++) {
        numbers[i] = i;
    }
}

static void emit_add_one(Mem counter, Reg through)
{
    emit_load(through, counter);
    emit_lea(through, mem_at(through, 1));
    emit_store(counter, through);
}

void counters_emit_exit(const Exit *exit, Bool may_change_flags)
{
    if (counters_wanted && may_change_flags) {
        emit_increment(slot_at(exit->slot));
    } else if (counters_wanted) {
        emit_add_one(slot_at(exit->slot), SCRATCH);
    }
    emit_mmx(MMX_ADD, STEPS, mem_fixed(&numbers[exit->steps]));
    if (exit->progress) {
        emit_mmx(MMX_ADD, PROGRESS, mem_fixed(&numbers[exit->progress]));
    }
}

void counters_emit_passes(const Exit *exit)
{
    if (counters_wanted) {
        emit_load(SCRATCH, slot_at(exit->slot));
        emit_lea(SCRATCH, mem_sum(SCRATCH, RCX, 0));
        emit_store(slot_at(exit->slot), SCRATCH);
    }
    emit_to_mmx(MMX_SCRATCH, RCX);
    if (exit->steps) {
        emit_mmx_registers(MMX_ADD, STEPS, MMX_SCRATCH);
    }
    if (exit->progress) {
        emit_mmx_registers(MMX_ADD, PROGRESS, MMX_SCRATCH);
    }
}

void counters_emit_branch(Addr insn, Bool is_taken, UInt miss_slot)
{
    if (!options.branch_sim) {
        return;
    }

    Mem counter = mem_at(SCRATCH, (Long)(Addr)predictor_counters(insn));

    emit_from_mmx(SCRATCH, HISTORY);
    emit_store(mem_fixed(&cpu.spilled[0]), RCX);
    emit_load_byte(RCX, counter);
    emit_mmx(MMX_LOAD, MMX_SCRATCH, slot_at(miss_slot));
    emit_mmx(MMX_ADD, MMX_SCRATCH, mem_in_table(predictor_rules.is_miss[is_taken], RCX, 3));
    emit_mmx(MMX_STORE, MMX_SCRATCH, slot_at(miss_slot));
    emit_load_byte(RCX, mem_at(RCX, (Long)(Addr)predictor_rules.next_counter[is_taken]));
    emit_store_byte(counter, RCX);
    emit_load(RCX, mem_fixed(&cpu.spilled[0]));
    emit_mmx_registers(MMX_ADD_BYTES, HISTORY, HISTORY);
    if (is_taken) {
        emit_mmx(MMX_ADD_BYTES, HISTORY, mem_fixed(&numbers[2]));
    }
}

/* A shift would change the flags, so the target loses its low byte by way of memory. */
static void emit_follow_path(void)
{
    emit_load(RCX, mem_fixed(&predictor.path));
    emit_lea(RCX, mem_in_table(NULL, RCX, PATH_SHIFT - 3));
    emit_store(mem_fixed(&cpu.scratch), SCRATCH);
    emit_load(SCRATCH, mem_fixed((const UChar *)&cpu.scratch + 1));
    emit_lea(RCX, (Mem){SCRATCH, RCX, 3, 0});
    emit_store(mem_fixed(&predictor.path), RCX);
    emit_load(SCRATCH, mem_fixed(&cpu.scratch));
}

void counters_emit_indirect(Addr insn, UInt miss_slot)
{
    if (!options.branch_sim) {
        return;
    }

    Bool has_history = options.branch_sim == BRANCH_SIM_HISTORY;
    Mem last = has_history ? mem_in_table(predictor.last_targets, RDX, 3)
                           : mem_fixed(predictor_last_target(insn));

    emit_store(mem_fixed(&cpu.spilled[0]), RCX);
    if (has_history) {
        emit_store(mem_fixed(&cpu.spilled[1]), RDX);
        emit_load(RDX, mem_fixed(&predictor.path));
        emit_lea(RDX, mem_at(RDX, (Long)(insn % PATH_SLOTS)));
        emit_low_16_bits(RDX, RDX);
        emit_follow_path();
    }
    emit_load(RCX, last);
    emit_not(RCX);
    emit_lea(RCX, mem_sum(RCX, SCRATCH, 1));

    UChar *predicted = emit_skip_if_rcx_zero();

    emit_store(last, SCRATCH);
    emit_add_one(slot_at(miss_slot), RCX);
    emit_label(predicted);
    emit_load(RCX, mem_fixed(&cpu.spilled[0]));
    if (has_history) {
        emit_load(RDX, mem_fixed(&cpu.spilled[1]));
    }
}
