/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/host.h"

#include "valgrind/core.h"

enum {
    MACHINE_386 = 3,
    MXCSR_CONTROL_BITS = 0xffc0,
    DEFAULT_MXCSR = 0x1f80,
};

/* Valgrind needs no help with any of these four here. */
void host_start(void)
{
}

void host_thread_runs(ThreadId tid)
{
    (void)tid;
}

void host_thread_stops(ThreadId tid)
{
    (void)tid;
}

void host_complete_signal_frame(ThreadId tid, const struct vki_ucontext *context)
{
    (void)tid;
    (void)context;
}

static const UWord *stack_arguments(ThreadId tid)
{
    return (const UWord *)(VG_(get_SP)(tid) + HOST_RETURN_ADDRESS_BYTES);
}

UWord host_argument(ThreadId tid, UInt index)
{
    static const Int arguments[] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                    HOST_REGISTER(RCX), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

    return index < COUNT_OF(arguments) ? host_get(core_registers(tid), arguments[index])
                                       : stack_arguments(tid)[index - COUNT_OF(arguments)];
}

Addr host_return_address(ThreadId tid)
{
    return *(const Addr *)VG_(get_SP)(tid);
}

Addr host_structure_argument(ThreadId tid, UInt index)
{
    (void)index;
    return (Addr)stack_arguments(tid);
}

static UWord answer_rdtsc(ULong value, void *registers)
{
    (void)registers;
    return value;
}

/* It also gives the CPU's number. */
static UWord answer_rdtscp(ULong value, void *registers)
{
    host_set(registers, HOST_REGISTER(RAX), (UInt)value);
    host_set(registers, HOST_REGISTER(RDX), value >> 32);
    host_set(registers, HOST_REGISTER(RCX), 0);
    return 0;
}

/* VEX takes 32 bits at a time, with the carry flag above them. */
static UWord answer_rdrand(ULong value, void *registers)
{
    (void)registers;
    return (UInt)value | 1ULL << 32;
}

const HostReading host_readings[] = {
    {"amd64g_dirtyhelper_RDTSC", HOST_READS_CLOCK, answer_rdtsc},
    {"amd64g_dirtyhelper_RDTSCP", HOST_READS_CLOCK, answer_rdtscp},
    {"amd64g_dirtyhelper_RDRAND", HOST_READS_RANDOM, answer_rdrand},
    {"amd64g_dirtyhelper_RDSEED", HOST_READS_RANDOM, answer_rdrand},
    {NULL},
};

Bool host_float_mode_is_modelled(ThreadId tid, Addr operand)
{
    (void)tid;
    return !operand || (*(const UInt *)operand & MXCSR_CONTROL_BITS) == DEFAULT_MXCSR;
}

void host_run_fused(ThreadId tid, Addr instruction)
{
    tl_assert2(False, "thread %u: VEX itself fuses the instruction at %#lx", tid, instruction);
}

Bool host_is_deliberate_trap(Addr instruction)
{
    const UChar *bytes = (const UChar *)instruction;

    /* hlt, ud2, ud1 and ud0. */
    return bytes[0] == 0xf4 || (bytes[0] == 0x0f && core_readable(instruction, 2) &&
                                (bytes[1] == 0x0b || bytes[1] == 0xb9 || bytes[1] == 0xff));
}

Bool host_runs_machine(UInt machine)
{
    return machine == MACHINE_386 || machine == HOST_MACHINE;
}
