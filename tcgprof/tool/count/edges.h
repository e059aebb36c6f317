/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The call graph: for each call site and callee, the sum over all contexts. */
#ifndef TCGPROF_COUNT_EDGES_H
#define TCGPROF_COUNT_EDGES_H

#include "count/context.h"

typedef struct {
    VgHashNode node;
    Place *site; /* in the thread that made the calls */
    Function *callee;
    Bool is_helper; /* generated code made the call */
    ULong calls;
    ULong cost[]; /* inclusive; a recursive call adds nothing */
} Edge;

/* Keeps the call to a context that is about to be freed, and has no children left. */
void edges_retire(const Context *context);

/* Every edge, as of the last settling. They last until the next call. */
const XArray *edges_collect(void);

void edges_zero(void);

#endif
