/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a fault in the code cache into one at the program's own instruction. */
#ifndef TCGPROF_ENGINE_DIRECT_FAULTS_H
#define TCGPROF_ENGINE_DIRECT_FAULTS_H

#include "engine/direct/traces.h"

/* As in SignalHooks. It makes the code stop, with the registers as the instruction found them. */
Bool faults_catch(const vki_siginfo_t *info, struct vki_ucontext *context);

/*
 * At that stop, counts what completed and hands the fault to Valgrind. If that only grows the
 * stack, it returns the address at which to go on.
 */
Addr faults_deliver(ThreadId tid);

#endif
