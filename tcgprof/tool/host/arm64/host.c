/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/host.h"

#include "pub_tool_threadstate.h"

#include "host/arm64/insn.h"
#include "valgrind/core.h"
#include "valgrind/threads.h"

enum {
    MACHINE_ARM = 40,
    PERSONALITY_32_BIT = 8,
    REGISTER_ARGUMENTS = 8,
    ESR_MAGIC = 0x45535201,
};

/* One of the records that follow the registers in a signal's context. The last has no magic. */
typedef struct {
    UInt magic;
    UInt size;
} ContextRecord;

/* By thread: the size of its exclusive load, or 0. */
static ULong *reservations;

/* A counter's store between an exclusive load and its store could make the pair fail for ever. */
void host_start(void)
{
    core_emulate_exclusives();
    reservations = VG_(calloc)("tcgprof.reservations", VG_N_THREADS, sizeof *reservations);
}

/*
 * Valgrind ends a reservation whenever its scheduler runs, as it does to translate the store. The
 * program would then go round its loop again, and the counts would hold passes that it never makes
 * without us. The store still fails if the memory has changed.
 */
void host_thread_runs(ThreadId tid)
{
    host_set(core_registers(tid), HOST_REGISTER(LLSC_SIZE), reservations[tid]);
}

void host_thread_stops(ThreadId tid)
{
    reservations[tid] = host_get(core_registers(tid), HOST_REGISTER(LLSC_SIZE));
}

/* QEMU learns from the syndrome register whether the access was a write. */
void host_complete_signal_frame(ThreadId tid, const struct vki_ucontext *context)
{
    struct vki_ucontext *frame = (struct vki_ucontext *)host_argument(tid, 2);
    const UChar *at = context->uc_mcontext.__reserved;

    /* Without room for a frame, the core ends the process. */
    if (core_thread_exiting(tid)) {
        return;
    }
    for (const ContextRecord *record; (record = (const ContextRecord *)at)->magic;
         at += record->size) {
        if (record->magic == ESR_MAGIC) {
            VG_(memcpy)(frame->uc_mcontext.__reserved, record, record->size);
        }
    }
}

UWord host_argument(ThreadId tid, UInt index)
{
    tl_assert(index < REGISTER_ARGUMENTS);
    return host_general_registers(core_registers(tid))[index];
}

Addr host_return_address(ThreadId tid)
{
    return host_get(core_registers(tid), HOST_REGISTER(X30));
}

/* The caller makes a copy, and passes its address. */
Addr host_structure_argument(ThreadId tid, UInt index)
{
    return host_argument(tid, index);
}

static UWord answer_count(ULong value, void *registers)
{
    (void)registers;
    return value;
}

static UWord answer_frequency(ULong value, void *registers)
{
    (void)value;
    (void)registers;
    return NS_PER_SECOND;
}

const HostReading host_readings[] = {
    {"arm64g_dirtyhelper_MRS_CNTVCT_EL0", HOST_READS_CLOCK, answer_count},
    {"arm64g_dirtyhelper_MRS_CNTFRQ_EL0", HOST_READS_CONSTANT, answer_frequency},
    {NULL},
};

/* udf and hlt. */
Bool host_is_deliberate_trap(Addr instruction)
{
    UInt word = word_at(instruction);

    return word >> 16 == 0 || (word & 0xffe0001f) == 0xd4400000;
}

/* The kernel refuses this personality if the processor cannot run 32-bit code. */
static Bool runs_32_bit_code(void)
{
    Long before = core_syscall(__NR_personality, PERSONALITY_32_BIT, 0, 0, 0, 0, 0);

    if (before >= 0) {
        core_syscall(__NR_personality, before, 0, 0, 0, 0, 0);
    }
    return before >= 0;
}

Bool host_runs_machine(UInt machine)
{
    return machine == HOST_MACHINE || (machine == MACHINE_ARM && runs_32_bit_code());
}
