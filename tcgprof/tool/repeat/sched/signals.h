/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which signals the process sent to itself, and which can end a wait. */
#ifndef TCGPROF_REPEAT_SCHED_SIGNALS_H
#define TCGPROF_REPEAT_SCHED_SIGNALS_H

#include "host/syscall.h"
#include "valgrind/threads.h"

/* An instruction or a call raises these. */
#define SIGNAL_FAULTS                                                            \
    (SIGNAL_BIT(VKI_SIGSEGV) | SIGNAL_BIT(VKI_SIGBUS) | SIGNAL_BIT(VKI_SIGFPE) | \
     SIGNAL_BIT(VKI_SIGILL) | SIGNAL_BIT(VKI_SIGTRAP))

/* The signal that the call sends to this process or one of its threads, or 0. */
Int signals_sent_home(const Syscall *call, UInt own_pid, UInt *thread_id);

/* The program has caused this signal itself, so that it will arrive at a fixed point. */
void signals_expect(Int number);
ULong signals_expected(void);

/* A thread has taken this signal from the kernel. Only its details tell a fault from a sent one. */
void signals_note_taken(const vki_siginfo_t *info);

/* It runs a handler, ends a sigwait, or kills the process. True if it came from outside. */
Bool signals_arrived(Int number);

/* The lowest signal in the set that the program does not ignore, or 0. */
Int signals_first_heeded(ULong set);

#endif
