/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The process and thread ids of --deterministic=full. Where the scheduler runs at a lower level,
 * each id stands for itself.
 *
 * Virtual ids lie above any that the kernel gives out, so a real id needs no translation. A new id
 * depends only on its parent's and on how many that has made, so it does not matter which
 * process comes first.
 */
#ifndef TCGPROF_REPEAT_PIN_IDS_H
#define TCGPROF_REPEAT_PIN_IDS_H

#include "base/options.h"
#include "host/syscall.h"

void ids_start(void);

UInt ids_process(void);
UInt ids_of_thread(ThreadId tid);

/* The thread with this virtual id, or VG_INVALID_THREADID. */
ThreadId ids_find_thread(UInt id);

/* Whether this process was forked from the first, or from one of its children. */
Bool ids_is_descendant(void);

/* Each leaves an id that it does not know as it is. A negative id names a process group. */
Int ids_to_real(Int id);
Int ids_to_virtual(Int id);
void ids_translate_sender(vki_siginfo_t *info);

/* These follow the making of threads and processes. */
void ids_before_syscall(Syscall *call);
void ids_after_syscall(Syscall *call);

void ids_first_translation(void);
void ids_thread_created(ThreadId child);
void ids_thread_ended(ThreadId tid);
void ids_forked_child(ThreadId tid);
void ids_before_exec(Inherited *inherited);

#endif
