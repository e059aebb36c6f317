/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The timeline's records. */
#ifndef TCGPROF_OUTPUT_TIMELINE_H
#define TCGPROF_OUTPUT_TIMELINE_H

#include "output/writer.h"

/* This comes first, since it also takes the timeline as it stands. */
void timeline_records_declare(Writer *writer);

/* Those of the process, and then those of each thread. */
void timeline_records_write(Writer *writer);
void timeline_records_write_thread(Writer *writer, ThreadKey thread);

#endif
