/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What running the program's own instructions needs of Valgrind's core. */
#ifndef TCGPROF_VALGRIND_ENGINE_H
#define TCGPROF_VALGRIND_ENGINE_H

#include "valgrind/core.h"

typedef struct {
    /* Translations of this range are being discarded. */
    void (*discarding)(Addr start, SizeT size);
    /* Sees each fault first, on another stack. True if it has changed `context` to go elsewhere. */
    Bool (*faulted)(const vki_siginfo_t *info, struct vki_ucontext *context);
} EngineHooks;

/* Must be set before the core installs its signal handlers. */
extern EngineHooks core_engine_hooks;

/* Gives the calling thread the stack on which `faulted` runs. */
void core_prepare_for_faults(void);

/* Hands the core a fault of the running thread's. It returns only if it has grown the stack. */
void core_take_fault(vki_siginfo_t *info, struct vki_ucontext *context);

/* Makes the scheduler run before the next backward or indirect jump of VEX's code has landed. */
void core_end_time_slice(ThreadId tid);

/* Says that code here has been translated, so that `discarding` hears when it goes. */
void core_note_translation(Addr address);

Bool core_redirects(Addr address);

/* Whether --smc-check asks that code in such a mapping be checked for changes. */
Bool core_checks_code(Bool is_file);

/* Makes part of the tool's own data executable. */
Bool core_make_executable(void *start, SizeT size);
void core_prefer_huge_pages(void *start, SizeT size);

/* Whether the options wait for gdb, or gdb has set a breakpoint or is stepping. */
Bool core_is_debugged(void);

#endif
