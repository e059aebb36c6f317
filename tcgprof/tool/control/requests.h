/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's controls: watched functions, client requests, and commands through vgdb. */
#ifndef TCGPROF_CONTROL_REQUESTS_H
#define TCGPROF_CONTROL_REQUESTS_H

#include "symbols/place.h"

void requests_function_entered(const Function *function);
void requests_function_left(const Function *function);

/* False if the request is not ours. */
Bool requests_handle(ThreadId tid, UWord *arguments, UWord *result);

/* At the end of the run: a pattern that never matched is likely to be mistyped. */
void requests_warn_of_idle_patterns(void);

#endif
