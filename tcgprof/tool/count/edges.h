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

/* Adds the calls to a context, whose cost includes that of its descendants. */
void edges_add(const Context *context);

/* Edge, as of the last drain. */
const XArray *edges_all(void);

void edges_zero(void);

#endif
