/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Watches what the program reads from the world, and tallies whatever its level does not pin. */
#ifndef TCGPROF_REPEAT_AUDIT_INPUTS_H
#define TCGPROF_REPEAT_AUDIT_INPUTS_H

#include "host/syscall.h"

void inputs_after_syscall(const Syscall *call);

void inputs_file_opened(const HChar *path);

/* Instructions that read the world. Called from instrumented code. */
void inputs_clock_instruction(void);
void inputs_random_instruction(void);

/* Whether the code at `address` reads the clock only for the loader's statistics. */
Bool inputs_in_loader(Addr address);

void inputs_first_translation(void);

#endif
