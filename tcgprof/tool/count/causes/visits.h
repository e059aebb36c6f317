/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The visits to landmarks that each thread is in. One adds to its cell when it ends. */
#ifndef TCGPROF_COUNT_CAUSES_VISITS_H
#define TCGPROF_COUNT_CAUSES_VISITS_H

#include "count/thread.h"
#include "qemu/landmarks/kinds.h"

void visits_enter(Thread *thread, const Context *context, const LandmarkSite *site);
void visits_leave(Thread *thread, const Landmark *landmark, Bool returned);
void visits_end_thread(Thread *thread);

/* A visit that spans a dump is counted before it, and its cost is split there. */
void visits_add_to_totals(void);
void visits_zero(void);

#endif
