/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The core's own calls that the linker routes through the tool (see sources.am). This is how the
 * tool alters system calls and learns how the program ended.
 */
#ifndef TCGPROF_VALGRIND_WRAPS_H
#define TCGPROF_VALGRIND_WRAPS_H

#include "valgrind/core.h"
#include "valgrind/wrap.h"

/* Declares the core's function as real_NAME, and ours, which takes its calls, as wrap_NAME. */

typedef struct {
    /* Takes the place of core_run_syscall(). */
    void (*syscall)(ThreadId tid, UInt reason);
    /* The thread is outside the program's code, and may wait here. */
    void (*safe_point)(ThreadId tid);
    /* Every other thread has been told to end. */
    void (*threads_ending)(void);
    /* The process is about to end. The first may change the exit status. */
    Int (*exiting)(Int status);
    void (*dying)(Int signal_number);
    /* Valgrind is giving up. */
    void (*failing)(Int status);
} CoreHooks;

extern CoreHooks core_hooks;

/* Ends the process by a signal, as the core does. */
void core_die_of(Int signal_number) __asm__("__wrap_vgPlain_kill_self");

/* The core's own functions, which no hook sees. */
void core_run_syscall(ThreadId tid, UInt reason) __asm__("__real_vgPlain_client_syscall");
void core_poll_signals(ThreadId tid) __asm__("__real_vgPlain_poll_signals");
__attribute__((noreturn)) void core_exit(Int status) __asm__("__real_vgPlain_exit");

#endif
