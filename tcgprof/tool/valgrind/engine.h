/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What running the program's own instructions needs of Valgrind's core. */
#ifndef TCGPROF_VALGRIND_ENGINE_H
#define TCGPROF_VALGRIND_ENGINE_H

#include "valgrind/core.h"

/* If it is set, this hears that the translations of a range are being discarded. */
extern void (*core_discarding)(Addr start, SizeT size);

/* If it is set, this says whether the program's flush of an instruction cache line is to discard
 * nothing. */
extern Bool (*core_ignores_flush)(Addr line);

/* Makes the scheduler run before the next backward or indirect jump of VEX's code has landed. */
void core_end_time_slice(ThreadId tid);

/* Takes that many jumps off what is left of the slice, unless it has no more. */
void core_shorten_time_slice(ThreadId tid, UInt jumps);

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
