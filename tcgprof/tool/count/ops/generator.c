/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/ops/generator.h"

#include "pub_tool_threadstate.h"

#include "base/notes.h"
#include "base/options.h"
#include "qemu/ops/structures.h"
#include "qemu/tb-record.h"

#define GENERATOR "tcg_gen_code"

/* One thread's call. */
typedef struct {
    Addr context; /* its TCGContext, or 0 outside the call */
    Addr tb;
    XArray
        *ends; /* UInt: the size of the code at each check; those after the ops' are slow paths' */
} Generation;

static Generation *generations; /* by thread */
static XArray *stops;           /* Insn; the compiler makes a few copies of the check */

/* With whatever the compiler appends to the name of a copy or a part. */
static Bool is_generator(const Function *function)
{
    return starts_with(function->name, GENERATOR) &&
           VG_(strcspn)(function->name, ".") == sizeof GENERATOR - 1;
}

Bool generator_watches(const Function *function)
{
    return is_generator(function) && !ends_with(function->name, ".cold");
}

void generator_entered(Thread *thread, Context *context)
{
    (void)context;
    if (!generations) {
        generations = VG_(calloc)("tcgprof.generations", VG_N_THREADS, sizeof *generations);
    }

    Generation *generation = &generations[thread->tid];

    if (!generation->ends) {
        generation->ends = array_new("tcgprof.op-ends", sizeof(UInt));
    }
    VG_(dropTailXA)(generation->ends, array_size(generation->ends));
    generation->context = host_argument(thread->tid, 0);
    generation->tb = host_argument(thread->tid, 1);
}

static const Insn *stop_at(Addr address)
{
    for (Word i = 0; i < array_size(stops); i++) {
        const Insn *stop = VG_(indexXA)(stops, i);

        if (stop->address == address) {
            return stop;
        }
    }
    return NULL;
}

Bool generator_stops_before(const Origin *origin, const Insn *insn)
{
    if (!is_generator(origin->span.function)) {
        return False;
    }
    structures_read(&origin->span);
    if (structures_lack() || !tcg_may_read_field(insn, tcg.context.code_gen_highwater.offset)) {
        return False;
    }
    stops = stops ? stops : array_new("tcgprof.stops", sizeof *insn);
    if (!stop_at(insn->address)) {
        VG_(addToXA)(stops, insn);
    }
    return True;
}

Bool generator_stopped(Thread *thread, Addr address)
{
    const Insn *stop = stop_at(address);
    const Generation *generation = stop && generations ? &generations[thread->tid] : NULL;

    if (generation && generation->context &&
        tcg_structure_read(thread->tid, stop) == generation->context) {
        UInt end = dwarf_member_read(&tcg.context.code_ptr, generation->context) -
                   dwarf_member_read(&tcg.context.code_buf, generation->context);

        VG_(addToXA)(generation->ends, &end);
    }
    return stop != NULL;
}

void generator_left(Thread *thread, Context *context, Bool returned)
{
    Generation *generation = &generations[thread->tid];
    Int code_bytes = returned ? (Int)host_result(thread->tid) : 0;

    (void)context;
    if (code_bytes > 0 && !structures_lack()) {
        state_name_globals(generation->context);
        if (!op_list_read(generation->context, dwarf_member_read(&tcg.tb_code, generation->tb),
                          code_bytes, generation->ends,
                          options.keep_host_code && !tb_records_dropped_code())) {
            note_warning(
                "some generated code has no op and no role, because this build of tcg_gen_code "
                "does not show where each op ends. Build QEMU with -O2 alone.");
        }
    }
    generation->context = 0;
}
