/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process, and each of its threads with its tables: phases, accounts and stacks. */
#ifndef TCGPROF_OUTPUT_THREADS_H
#define TCGPROF_OUTPUT_THREADS_H

#include "output/writer.h"

void thread_records_declare(Writer *writer);
void thread_records_write(Writer *writer);

#endif
