/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/syscall.h"

#include "pub_tool_threadstate.h"

#include "valgrind/threads.h"
#include "valgrind/wraps.h"

typedef struct {
    Bool running;
    Bool retries; /* after EINTR */
    Addr next_instruction;
    Syscall call; /* as the program made it */
} InFlight;

static const Int arguments[6] = {HOST_SYSCALL_ARGUMENTS};

static SyscallHooks hooks;
static InFlight *in_flight; /* by thread */

void syscall_start(SyscallHooks new_hooks)
{
    hooks = new_hooks;
    in_flight = VG_(calloc)("tcgprof.syscalls", VG_N_THREADS, sizeof *in_flight);
}

void syscall_thread_created(ThreadId tid)
{
    in_flight[tid].running = False;
}

const Syscall *syscall_in_flight(ThreadId tid)
{
    return in_flight[tid].running ? &in_flight[tid].call : NULL;
}

void syscall_forget_signal(ThreadId tid)
{
    in_flight[tid].retries = True;
}

/* The result's register is the number's, or the first argument's, so this overwrites it. */
static void put_call(void *registers, const Syscall *call)
{
    host_set(registers, HOST_SYSCALL_NUMBER, call->number);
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

    flight->call.result = (Long)host_get(registers, HOST_RESULT);
    put_call(registers, &flight->call);
    if (flight->retries && flight->call.result == -VKI_EINTR) {
        host_set(registers, HOST_IP, flight->next_instruction - HOST_SYSCALL_BYTES);
    }
    /* Otherwise the call starts again. */
    if (host_get(registers, HOST_IP) == flight->next_instruction) {
        hooks.after(&flight->call);
        host_set(registers, HOST_RESULT, flight->call.result);
    }
}

/* These change nothing that Valgrind keeps track of, and end without a signal's help. */
static Bool is_safe_behind_core(UWord number)
{
    return number == __NR_openat2 || number == __NR_pidfd_open || number == __NR_pidfd_getfd ||
           number == __NR_pidfd_send_signal || number == __NR_fchmodat2 || number == __NR_mlock2;
}

/* Turns an epoll_pwait2 into an epoll_pwait, unless its timeout is malformed. */
static void use_older_epoll(Syscall *call)
{
    const Long most_seconds = 2000000;
    const struct vki_timespec *time = (const void *)call->args[3];

    if (!time) {
        call->args[3] = -1;
    } else if (core_readable((Addr)time, sizeof *time) && time->tv_sec >= 0 &&
               (ULong)time->tv_nsec < NS_PER_SECOND) {
        call->args[3] =
            MIN(time->tv_sec, most_seconds) * 1000 + (time->tv_nsec + NS_PER_MS - 1) / NS_PER_MS;
    } else {
        return;
    }
    call->number = __NR_epoll_pwait;
}

void syscall_run(ThreadId tid, UInt reason)
{
    void *registers = core_registers(tid);
    Syscall call = {.tid = tid, .number = host_get(registers, HOST_SYSCALL_NUMBER)};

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
            host_set(registers, HOST_IP, flight.next_instruction - HOST_SYSCALL_BYTES);
        } else {
            host_set(registers, HOST_RESULT, call.result);
        }
        if (core_has_slept(tid) || call.result == -VKI_EINTR || call.result == SYSCALL_RESTART) {
            core_poll_signals(tid);
        }
        return;
    }
    if (call.number == __NR_epoll_pwait2 && !core_knows_syscall(call.number)) {
        use_older_epoll(&call);
    }
    in_flight[tid] = flight;
    put_call(registers, &call);
    if ((is_safe_behind_core(call.number) || call.number == __NR_epoll_pwait2) &&
        !core_knows_syscall(call.number)) {
        host_set(registers, HOST_RESULT, core_call_kernel(tid, call.number, call.args));
    } else {
        core_run_syscall(tid, reason);
    }
    core_hooks.safe_point(tid);
    if (core_has_slept(tid)) {
        core_poll_signals(tid);
    }
}
