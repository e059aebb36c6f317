/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "engine/direct/caches.h"

#include "count/thread.h"

#define PREFIX_FS 0x64
#define ACCESSES_IN_INSN 3 /* its fetch, its operand and the stack */

/* The list of the trace that is being made, and where each instruction's part of it ends. */
static CacheAccess planned[PLAN_MAX_INSNS * ACCESSES_IN_INSN];
static UShort ends[PLAN_MAX_INSNS];
static UInt count;

Bool caches_can_follow(const Insn *insn)
{
    Accesses accesses;

    return accesses_of(insn, &accesses);
}

static Addr last_line(const Insn *insn)
{
    return (insn_end(insn) - 1) >> cache_line_bits(CACHE_I1);
}

static void add(Plan *plan, Addr address, UInt bytes, Event first_level, Event last_level)
{
    planned[count] = cache_access(first_level == EVENT_I1MR ? CACHE_I1 : CACHE_D1, address, bytes,
                                  plan_counters(plan, (Event[]){first_level, last_level}, 2));
    planned[count].position = count * sizeof *planned;
    count++;
}

static void add_fetch(Plan *plan, const Insn *previous)
{
    const Insn *insn = &plan->insn;
    UInt bits = cache_line_bits(CACHE_I1);
    Bool continues = previous && last_line(previous) == insn->address >> bits;
    Addr start = continues ? last_line(insn) << bits : insn->address;

    add(plan, start, insn_end(insn) - start, EVENT_I1MR, EVENT_ILMR);
    planned[count - 1].bytes_before = start - insn->address;
}

static void add_data(Plan *plan, UInt bytes, Bool writes)
{
    plan_charge(plan, writes ? EVENT_DW : EVENT_DR);
    add(plan, 0, bytes, writes ? EVENT_D1MW : EVENT_D1MR, writes ? EVENT_DLMW : EVENT_DLMR);
}

void caches_plan(Plan *plan, const Insn *previous)
{
    const Insn *insn = &plan->insn;
    Accesses accesses;

    accesses_of(insn, &accesses);
    count = previous ? count : 0;
    if (!previous || last_line(previous) != last_line(insn)) {
        add_fetch(plan, previous);
    }
    if (accesses.operand_bytes) {
        add_data(plan, accesses.operand_bytes, accesses.writes_operand);
    }
    if (accesses.stack) {
        add_data(plan, sizeof(Addr),
                 accesses.stack != STACK_POPS && accesses.stack != STACK_LEAVES);
    }
    /* These follow an access to the same word, so they hit. */
    if (accesses.stack >= STACK_TESTS_BIT) {
        plan_charge(plan, EVENT_DR);
    }
    if (accesses.stack == STACK_CHANGES_BIT) {
        plan_charge(plan, EVENT_DW);
    }
    ends[plan->insn_count - 1] = count;
}

/* The list is followed by a copy of `ends`. */
void caches_attach(Trace *trace)
{
    SizeT ends_bytes = trace->block->insn_count * sizeof *ends;

    trace->access_count = count;
    trace->accesses = traces_number(
        VG_(memcpy)(traces_take(count * sizeof *planned), planned, count * sizeof *planned));
    VG_(memcpy)(traces_take(ends_bytes), ends, ends_bytes);
}

static CacheAccess *list_of(const Trace *trace)
{
    return traces_record(trace->accesses);
}

/*
 * A transfer's accesses are simulated before it runs, so a fault that it will have must come now.
 */
static void emit_keep_address(Copier *copier, const Insn *insn, CacheAccess *access)
{
    emit_store(mem_fixed(&access->address), SCRATCH);
    if (insn->kind >= INSN_JUMP) {
        copy_may_fault(copier);
        emit_load_byte(SCRATCH, mem_at(SCRATCH, 0));
    }
}

static void emit_operand(Copier *copier, const Insn *insn, CacheAccess *access)
{
    copy_operand_address(copier, insn);
    if (insn->segment) {
        emit_to_mmx(MMX_SCRATCH, SCRATCH);
        emit_mmx(MMX_ADD, MMX_SCRATCH,
                 mem_fixed(insn->segment == PREFIX_FS ? &cpu.fs_base : &cpu.gs_base));
        emit_from_mmx(SCRATCH, MMX_SCRATCH);
    }
    emit_keep_address(copier, insn, access);
}

static Mem stack_word(StackUse use)
{
    return use == STACK_PUSHES   ? mem_at(RSP, -(Long)sizeof(Addr))
           : use == STACK_POPS   ? mem_at(RSP, 0)
           : use == STACK_LEAVES ? mem_at(RBP, 0)
                                 : mem_at(RSP, STACK_BITS_OFFSET);
}

UInt caches_emit_addresses(Copier *copier, const Insn *insn)
{
    CacheAccess *last = list_of(copier->trace) + ends[copier->index] - 1;
    Accesses accesses;

    accesses_of(insn, &accesses);
    if (accesses.operand_bytes || accesses.stack) {
        copy_release(copier->holding);
        copier->holding = 0;
    }
    if (accesses.operand_bytes) {
        emit_operand(copier, insn, accesses.stack ? last - 1 : last);
    }
    if (accesses.stack) {
        emit_lea(SCRATCH, stack_word(accesses.stack));
        emit_keep_address(copier, insn, last);
    }
    return traces_number(last);
}

void caches_emit_simulation(const TraceExit *edge)
{
    if (options.cache_sim) {
        emit_lea(SCRATCH, mem_fixed(traces_record(edge->last_access)));
        emit_store(mem_fixed(&cpu.spilled[0]), RSP);
        emit_load(RSP, mem_fixed(&cpu.tool_sp));
        emit_call(cpu_simulate_caches);
        emit_load(RSP, mem_fixed(&cpu.spilled[0]));
    }
}

void caches_abandon(const Trace *trace, UInt index)
{
    CacheAccess *first = list_of(trace);
    const UShort *kept_ends = (const UShort *)(first + trace->access_count);
    UInt done = index ? kept_ends[index - 1] : 0;

    done += done < kept_ends[index] && first[done].cache == CACHE_I1;
    cache_simulate(first, first + done - 1, thread_regs.slots);
}
