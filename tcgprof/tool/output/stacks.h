/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The table of stacks. A stack is cut after its innermost guest function, and each half is defined
 * once, so the host's stacks are not written again below every guest function.
 */
#ifndef TCGPROF_OUTPUT_STACKS_H
#define TCGPROF_OUTPUT_STACKS_H

#include "output/writer.h"

void stack_records_declare(Writer *writer);

/* The rows of one thread. */
void stack_records_write(Writer *writer, ThreadKey thread);

#endif
