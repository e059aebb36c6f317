/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Signals that Valgrind's core does not treat as the kernel does. */
#ifndef TCGPROF_VALGRIND_SIGNALS_H
#define TCGPROF_VALGRIND_SIGNALS_H

#include "base/support.h"

/* The core keeps this one, the highest, for ending threads. */
#define CORE_SIGNAL 64

typedef struct {
    /* Sees each fault first, on another stack. True if it has changed `context` to go elsewhere. */
    Bool (*faulted)(const vki_siginfo_t *info, struct vki_ucontext *context);
    /* The thread has taken a signal. True if the core is to forget it. */
    Bool (*diverts)(ThreadId tid, const vki_siginfo_t *info);
    /* May change what a handler is about to be told. */
    void (*edit)(vki_siginfo_t *info);
    /* The core has built a frame for a fault, which the kernel reported with this context. */
    void (*fault_framed)(ThreadId tid, const struct vki_ucontext *context);

    /* The thread's registers are now those that its handler starts with. */
    void (*handler_prepared)(ThreadId tid);
} SignalHooks;

/* `faulted` must be set before the core installs its signal handlers. */
extern SignalHooks signal_hooks;

/* Gives the calling thread the stack on which `faulted` runs. */
void core_prepare_for_faults(void);

/* Hands the core a fault of the running thread's. It returns only if it has grown the stack. */
void core_take_fault(vki_siginfo_t *info, struct vki_ucontext *context);

/*
 * The core ignores SIGTSTP, SIGTTIN and SIGTTOU where they should stop the process. Given a signal
 * that has been taken, this stops the process if that signal should. True once it has gone on.
 */
Bool core_stop_for(Int number);

/* The same for any of those signals that is pending, and not in the set `blocked`. */
void core_stop_if_asked(ULong blocked);

#endif
