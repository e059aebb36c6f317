/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * With --guest-stacks=yes, the translator's thousands of contexts would be made again under every
 * guest stack. So each thread translates in one tree, which is lent to each call in turn. When
 * another borrows it, all its cost is merged into the last, and its calls go to the call graph.
 * Each of its contexts also keeps its sums over all borrowers, for the profile.
 */
#ifndef TCGPROF_COUNT_SHARED_TREE_H
#define TCGPROF_COUNT_SHARED_TREE_H

#include "count/context.h"

/* The context in which this call is to run. It may have begun already, under another mode. */
Context *shared_tree_borrow(ThreadId tid, Context *arc, Bool has_begun);

/* Settles all slots, and leaves every shared tree without cost. */
void shared_trees_settle_all(void);

/* Pins the borrowers, before a sweep. */
void shared_trees_pin(void);

#endif
