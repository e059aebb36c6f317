/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What makes runs repeat: the events that the rest of the tool reports to this layer. */
#ifndef TCGPROF_REPEAT_REPEAT_H
#define TCGPROF_REPEAT_REPEAT_H

#include "base/options.h"
#include "host/syscall.h"

/* Once the options are fixed and QEMU has been looked for, before the program runs. */
void repeat_start(void);

/* QEMU is entering tb_gen_code for the first time. Called from instrumented code. */
void repeat_first_translation(void);

/* As in SyscallHooks and CoreHooks. */
Bool repeat_before_syscall(Syscall *call);
void repeat_after_syscall(Syscall *call);
void repeat_safe_point(ThreadId tid);
void repeat_threads_ending(void);

/* The first is called by the parent, and the others by the thread itself. */
void repeat_thread_created(ThreadId parent, ThreadId child);
void repeat_thread_starting(ThreadId tid);
void repeat_thread_ended(ThreadId tid);

/* As in SignalHooks. */
Bool repeat_diverts_signal(ThreadId tid, const vki_siginfo_t *info);
void repeat_edit_signal(vki_siginfo_t *info);

/* A signal is about to run a handler, or to kill the process. */
void repeat_signal(Int signal_number);

/* Before the last profile is written. */
void repeat_process_ends(void);

void repeat_forked_parent(ThreadId tid);
void repeat_forked_child(ThreadId tid);

/* Fills in this layer's part of what the next program inherits, unless that is NULL. */
void repeat_before_exec(Inherited *inherited);

#endif
