/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/vcpus.h"

#include "pub_tool_threadstate.h"

#include "count/observer.h"
#include "count/thread.h"
#include "host/host.h"
#include "qemu/guest-process.h"
#include "qemu/phase.h"
#include "qemu/program.h"
#include "qemu/target.h"
#include "qemu/vcpu.h"
#include "valgrind/core.h"

enum {
    /* In CPUX86State, cr[3] lies between these. */
    FIRST_CR3_OFFSET = 256,
    LAST_CR3_OFFSET = 1024,
    ARM_ASID_SHIFT = 48,
    RISCV_SATP = 0x180,
    RISCV_ASID_SHIFT = 44,
};
#define ARM_ROOT_BITS 0x0000fffffffffffeULL

static Addr cr3_offset; /* in env, or 0 while that is not known */

/* The write of CR3 that each thread is in. */
typedef struct {
    Addr env; /* or 0 */
    ULong value;
} Cr3Write;

static Cr3Write *cr3_writes;

static void switch_to(const Thread *thread, UInt process)
{
    if (thread->vcpu && process) {
        vcpu_at(thread->vcpu)->guest_process = process;
    }
}

static void enter_write_crn(Thread *thread)
{
    Bool is_cr3 = (UInt)host_argument(thread->tid, 1) == 3;

    cr3_writes[thread->tid] =
        (Cr3Write){is_cr3 ? host_argument(thread->tid, 0) : 0, host_argument(thread->tid, 2)};
}

static void leave_write_crn(Thread *thread)
{
    const Cr3Write *write = &cr3_writes[thread->tid];

    for (Addr at = LAST_CR3_OFFSET;
         write->env && write->value && !cr3_offset && at >= FIRST_CR3_OFFSET; at -= sizeof(UInt)) {
        cr3_offset = *(const UInt *)(write->env + at) == (UInt)write->value ? at : 0;
    }
    if (write->env) {
        switch_to(thread, guest_process_by_cr3(write->value, target_has_long_mode()));
    }
}

static void enter_rsm(Thread *thread)
{
    cr3_writes[thread->tid].env = host_argument(thread->tid, 0);
}

/* The way out of system management mode loads CR3 by itself. */
static void leave_rsm(Thread *thread)
{
    Addr cr3 = cr3_writes[thread->tid].env + cr3_offset;

    if (cr3_offset) {
        Bool is_long = target_has_long_mode();

        switch_to(thread, guest_process_by_cr3(is_long ? *(const ULong *)cr3 : *(const UInt *)cr3,
                                               is_long));
    }
}

/*
 * An ARMCPRegInfo begins with its name. Linux puts the ASID in TTBR1 before it writes TTBR0, and
 * gives each process an even and an odd one.
 */
static void enter_set_cp_reg(Thread *thread)
{
    const HChar *name = *(const HChar *const *)host_argument(thread->tid, 1);
    ULong value = host_argument(thread->tid, 2);
    Vcpu *vcpu = vcpu_at(thread->vcpu);
    UInt asid = value >> ARM_ASID_SHIFT;

    if (starts_with(name, "TTBR1_EL") && !ends_with(name, "EL12")) {
        vcpu->asid = asid & ~1U;
    } else if (starts_with(name, "TTBR0_EL") && !ends_with(name, "EL12")) {
        switch_to(thread,
                  guest_process_by_asid(value & ARM_ROOT_BITS, vcpu->asid ? vcpu->asid : asid));
    }
}

static void enter_csrw(Thread *thread)
{
    ULong satp = host_argument(thread->tid, 2);

    if ((UInt)host_argument(thread->tid, 1) == RISCV_SATP) {
        switch_to(thread, guest_process_by_asid((satp & ((1ULL << RISCV_ASID_SHIFT) - 1)) << 12,
                                                (UShort)(satp >> RISCV_ASID_SHIFT)));
    }
}

/* The same helper sets and clears bits, and then its mask is not all ones. */
static void enter_csrrw(Thread *thread)
{
    if (host_argument(thread->tid, 3) == ~0UL) {
        enter_csrw(thread);
    }
}

/* Helpers have names even in a stripped QEMU. */
typedef struct {
    const HChar *name;
    void (*entered)(Thread *thread);
    void (*returned)(Thread *thread);
} Switcher;

static const Switcher switchers[] = {
    {"helper_write_crN", enter_write_crn, leave_write_crn},
    {"helper_rsm", enter_rsm, leave_rsm},
    {"helper_set_cp_reg64", enter_set_cp_reg, NULL},
    {"helper_csrw", enter_csrw, NULL},
    {"helper_csrrw", enter_csrrw, NULL},
};

static const Switcher *switcher_of(const Function *function)
{
    for (UInt i = 0; program.mode == QEMU_SYSTEM && i < COUNT_OF(switchers); i++) {
        if (VG_STREQ(function->name, switchers[i].name)) {
            return &switchers[i];
        }
    }
    return NULL;
}

static Bool watches(const Function *function)
{
    return function == phase_cpu_exec() || phase_is_translator(function) || switcher_of(function);
}

/* The first call of cpu_exec has begun before it is known, so tb_gen_code stands in for that. */
static void entered(Thread *thread, Context *context)
{
    const Function *function = context->function;

    if (function == phase_cpu_exec() || phase_is_translator(function)) {
        Addr state = host_argument(thread->tid, 0);

        if (vcpu_at(thread->vcpu)->state != state) {
            thread->vcpu = vcpu_id(state, thread->number, thread_name(thread->number));
        }
    } else if (switcher_of(function)) { /* or it was wrongly taken for the translator */
        switcher_of(function)->entered(thread);
    }
}

static void left(Thread *thread, Context *context, Bool returned)
{
    const Switcher *switcher = returned ? switcher_of(context->function) : NULL;

    if (switcher && switcher->returned) {
        switcher->returned(thread);
    }
}

void vcpus_start(void)
{
    static const Observer observer = {.watches = watches, .entered = entered, .left = left};

    if (program.mode != QEMU_NONE) {
        cr3_writes = VG_(calloc)("tcgprof.cr3-writes", VG_N_THREADS, sizeof *cr3_writes);
        observer_add(&observer);
    }
}
