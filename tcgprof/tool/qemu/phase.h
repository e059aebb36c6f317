/* SPDX-License-Identifier: GPL-2.0-or-later */
/* QEMU's phases. A call's phase follows from its caller's, and from a few landmark functions. */
#ifndef TCGPROF_QEMU_PHASE_H
#define TCGPROF_QEMU_PHASE_H

#include "symbols/place.h"

typedef enum {
    PHASE_INIT,
    PHASE_TRANSLATE,
    PHASE_JIT,
    PHASE_HELPER,
    PHASE_DISPATCH,
    PHASE_SYSCALL,
    PHASE_OTHER,
    PHASE_KINDS
} Phase;

const HChar *phase_name(Phase phase);

/* The phase in which a thread or a signal handler begins. */
Phase phase_at_root(Bool in_signal_handler);
Phase phase_of_call(Phase phase, const Function *caller, const Function *callee);

/* NULL before the first translation, and in Unicorn. */
Function *phase_cpu_exec(void);

/* Whether this is tb_gen_code. */
Bool phase_is_translator(const Function *function);

/*
 * Finds the main loop. `path` lists the functions on the stack at the first translation, from the
 * innermost one that was called through a pointer: main, or a vCPU's thread function.
 */
void phase_find_landmarks(const XArray *path);

#endif
