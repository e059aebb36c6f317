/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/wraps.h"

/* The core's own declarations are not installed. These hold from 3.19 to 3.27. */
WRAP(void, client_syscall, ThreadId tid, UInt reason);
WRAP(void, poll_signals, ThreadId tid);
WRAP(void, nuke_all_threads_except, ThreadId tid, Int reason);
WRAP(void, client_exit, Int status);
WRAP(void, kill_self, Int signal_number);
WRAP(void, exit, Int status);
WRAP(Int, scheduler, ThreadId tid);
WRAP(Bool, gdbserver_report_signal, vki_siginfo_t *info, ThreadId tid);
WRAP(void, sigframe_create, ThreadId tid, Bool on_altstack, Addr top, const vki_siginfo_t *info,
     const void *context, void *handler, UInt flags, const vki_sigset_t *mask, void *restorer);

CoreHooks core_hooks;
SignalHooks signal_hooks;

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

/* The core asks this before it acts on any signal. It takes one that kills for a harmless one. */
Bool wrap_gdbserver_report_signal(vki_siginfo_t *info, ThreadId tid)
{
    if (info->si_signo == VKI_SIGSTKFLT &&
        core_signal_action(VKI_SIGSTKFLT).ksa_handler == VKI_SIG_DFL) {
        wrap_kill_self(VKI_SIGSTKFLT);
    }
    return !(signal_hooks.diverts && signal_hooks.diverts(tid, info)) &&
           real_gdbserver_report_signal(info, tid);
}

void wrap_sigframe_create(ThreadId tid, Bool on_altstack, Addr top, const vki_siginfo_t *info,
                          const void *context, void *handler, UInt flags, const vki_sigset_t *mask,
                          void *restorer)
{
    vki_siginfo_t edited = *info;

    if (signal_hooks.edit) {
        signal_hooks.edit(&edited);
    }
    real_sigframe_create(tid, on_altstack, top, &edited, context, handler, flags, mask, restorer);
}
