/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Landmarks that are called too often to visit. Their contexts hold their calls and their cost, and
 * the path to a context gives its label. So they take no time while the program runs.
 */
#ifndef TCGPROF_COUNT_CAUSES_PATHS_H
#define TCGPROF_COUNT_CAUSES_PATHS_H

#include "count/context.h"
#include "count/plan.h"
#include "qemu/landmarks/kinds.h"

typedef struct {
    const LandmarkSite *site;
    const Function *function;
    ULong first_cost; /* of its first call */
} PathLandmark;

void paths_add(const LandmarkSite *site, const Function *function);

/* A kind has at most one. NULL if it has none, or none that has been reached. */
PathLandmark *paths_of_kind(const CauseKind *kind);

/* The functions from a context up to generated code, innermost first. It lasts until the next call.
 */
const Function *const *paths_callers(const Context *caller);

/* The cell for a call from `caller`, and the one that holds a context's cost. Either can be NULL.
 */
Cell *paths_cell(const PathLandmark *landmark, const Context *caller, UInt mark);
Cell *paths_cell_around(const PathLandmark *landmark, const Context *context);

/* These two are for an Observer. */
void paths_mark(Plan *plan, Tb *tb);
void paths_retire(const Context *context);

void paths_add_to_totals(void);

#endif
