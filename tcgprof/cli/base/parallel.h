/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Work that is spread over the processors. */
#ifndef TCGPROF_BASE_PARALLEL_H
#define TCGPROF_BASE_PARALLEL_H

#include <glib.h>

typedef void (*ParallelWork)(guint index, gpointer data);

/* Starts `work` for each index below `count`, in order, and waits for all. No two write one thing.
 */
void parallel_for(guint count, ParallelWork work, gpointer data);

#endif
