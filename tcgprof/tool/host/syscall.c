/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/syscall.h"

#include "pub_tool_threadstate.h"

#include "host/registers.h"
#include "valgrind/threads.h"
#include "valgrind/wraps.h"

#define SYSCALL_BYTES 2

typedef struct {
    Bool running;
    Bool altered;
    Addr next_instruction;
    Syscall call; /* as the program made it */
} InFlight;

static const Int arguments[6] = {HOST_REGISTER(RDI), HOST_REGISTER(RSI), HOST_REGISTER(RDX),
                                 HOST_REGISTER(R10), HOST_REGISTER(R8),  HOST_REGISTER(R9)};

static SyscallHooks hooks;
static InFlight *in_flight; /* by thread */

void syscall_start(SyscallHooks new_hooks)
{
    hooks = new_hooks;
    in_flight = VG_(calloc)("tcgprof.syscalls", VG_N_THREADS, sizeof *in_flight);
}

static void put_arguments(void *registers, const Syscall *call)
{
    for (UInt i = 0; i < COUNT_OF(call->args); i++) {
        host_set(registers, arguments[i], call->args[i]);
    }
}

void syscall_finish(ThreadId tid)
{
    InFlight *flight = &in_flight[tid];

    if (!flight->running) {
        return;
    }
    flight->running = False;

    void *registers = core_registers(tid);
    Bool restarts = host_get(registers, HOST_IP) != flight->next_instruction;

    if (flight->altered) {
        put_arguments(registers, &flight->call);
    }
    if (restarts) {
        host_set(registers, HOST_RESULT, flight->call.number);
        return;
    }
    flight->call.result = (Long)host_get(registers, HOST_RESULT);
    hooks.after(&flight->call);
    host_set(registers, HOST_RESULT, flight->call.result);
}

void syscall_run(ThreadId tid, UInt reason)
{
    void *registers = core_registers(tid);
    Syscall call = {.tid = tid, .number = host_get(registers, HOST_RESULT)};

    for (UInt i = 0; i < COUNT_OF(call.args); i++) {
        call.args[i] = host_get(registers, arguments[i]);
    }

    InFlight flight = {
        /* A return from a signal handler replaces every register, and has no result. */
        .running = call.number != __NR_rt_sigreturn,
        .next_instruction = host_get(registers, HOST_IP),
        .call = call,
    };

    if (hooks.before(&call)) {
        if (call.result == SYSCALL_RESTART) {
            host_set(registers, HOST_IP, flight.next_instruction - SYSCALL_BYTES);
        } else {
            host_set(registers, HOST_RESULT, call.result);
        }
        if (core_has_slept(tid) || call.result == -VKI_EINTR || call.result == SYSCALL_RESTART) {
            core_poll_signals(tid);
        }
        return;
    }
    flight.altered = VG_(memcmp)(call.args, flight.call.args, sizeof call.args) != 0;
    in_flight[tid] = flight;
    put_arguments(registers, &call);
    host_set(registers, HOST_RESULT, call.number);
    core_run_syscall(tid, reason);
    core_hooks.safe_point(tid);
    if (core_has_slept(tid)) {
        core_poll_signals(tid);
    }
}
