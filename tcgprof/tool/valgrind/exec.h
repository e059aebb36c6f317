/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How the core starts the next program, and what a program starts with. */
#ifndef TCGPROF_VALGRIND_EXEC_H
#define TCGPROF_VALGRIND_EXEC_H

#include "base/support.h"

/* Whether --trace-children and its kin ask that this program run under the tool. */
Bool core_would_trace(const HChar *path, const HChar **arguments);

/* Sets --trace-children, and returns what it was. */
Bool core_trace_children(Bool traces);

/*
 * The core is about to execute `path`. If that is Valgrind's launcher, this executes the tool's own
 * file in its place, which works even for a user who may not enter the tool's folder. It returns
 * if it cannot.
 */
void core_bypass_launcher(const HChar *path, HChar **arguments, HChar **environment);

/* With True, the core takes the file of the next execve for a program, whatever it holds. */
void core_trust_next_program(Bool trusts);

/*
 * The core has read its command line, and has not yet loaded the program or parsed an option. That
 * is before the tool can set a hook, so the linker finds this one, in control/foreign.c.
 */
void core_command_line_read(void);

/* Tells the core where the program's start-up stack now has these. */
void core_move_start(HChar **arguments, HChar **environment, UWord *auxiliary_vector);

#endif
