/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/wraps.h"

#include "pub_tool_vkiscnums.h"
#include "pub_tool_libcfile.h"

#include "valgrind/exec.h"
#include "valgrind/root.h"

/* The core's own declarations are not installed. */
WRAP(void, client_syscall, ThreadId tid, UInt reason);
WRAP(void, poll_signals, ThreadId tid);
WRAP(void, nuke_all_threads_except, ThreadId tid, Int reason);
WRAP(void, client_exit, Int status);
WRAP(void, kill_self, Int signal_number);
WRAP(void, exit, Int status);
WRAP(Int, scheduler, ThreadId tid);
WRAP(SysRes, do_syscall, UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6,
     UWord a7, UWord a8);

CoreHooks core_hooks;

void wrap_client_syscall(ThreadId tid, UInt reason)
{
    core_hooks.syscall(tid, reason);
}

/* A new thread can wait here, where vgdb can already find it. */
Int wrap_scheduler(ThreadId tid)
{
    core_hooks.safe_point(tid);
    return real_scheduler(tid);
}

/* The core polls after each time slice, and after a call that was interrupted or sent a signal. */
void wrap_poll_signals(ThreadId tid)
{
    core_hooks.safe_point(tid);
    real_poll_signals(tid);
}

void wrap_nuke_all_threads_except(ThreadId tid, Int reason)
{
    real_nuke_all_threads_except(tid, reason);
    core_hooks.threads_ending();
}

void wrap_client_exit(Int status)
{
    real_client_exit(core_hooks.exiting ? core_hooks.exiting(status) : status);
}

void wrap_kill_self(Int signal_number)
{
    if (core_hooks.dying) {
        core_hooks.dying(signal_number);
    }
    real_kill_self(signal_number);
}

void wrap_exit(Int status)
{
    if (core_hooks.failing) {
        core_hooks.failing(status);
    }
    real_exit(status);
}

SysRes wrap_do_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4, UWord a5, UWord a6,
                       UWord a7, UWord a8)
{
    if (number == __NR_exit_group && core_hooks.failing) {
        core_hooks.failing((Int)a1);
    } else if (number == __NR_execve) {
        core_bypass_launcher((const HChar *)a1, (HChar **)a2, (HChar **)a3);
    }

    UWord args[] = {a1, a2, a3, a4, a5, a6};
    Int temporary = root_redirect(&number, args);
    SysRes result =
        real_do_syscall(number, args[0], args[1], args[2], args[3], args[4], args[5], a7, a8);
    if (temporary >= 0) {
        VG_(close)(temporary);
    }
    return result;
}
