/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The callers or callees of a function, as a tree.
 *
 * From true stacks, a node's cost is exact for its path: a callee's is what it cost when reached
 * that way, and a caller's is the part of the root's cost that came that way. Without them a node
 * has the totals of its pair of caller and callee, and each function is opened only once.
 * The first level is exact even if stacks were merged.
 */
#ifndef TCGPROF_STACKS_TREE_H
#define TCGPROF_STACKS_TREE_H

#include "format/profile.h"

typedef enum Direction {
    TO_CALLERS,
    TO_CALLEES,
} Direction;

typedef struct Branch {
    const Function *function;
    guint depth; /* 1 for the function's own callers or callees */
    Count calls;
    Count cost;
    Count time;            /* 0 unless the profile has Time */
    gboolean is_recursive; /* its cost is held by an outer call */
} Branch;

/*
 * The tree of `functions` (Function), taken as one, as an array of Branch: each is followed by its
 * children, costliest first. A `max_depth` of 0 is no limit.
 */
GArray *call_tree(const Profile *profile, const GPtrArray *functions, Direction direction,
                  guint event, guint max_depth);

/* The inclusive cost of `functions`, without counting twice where one calls another. */
Count call_tree_root_cost(const Profile *profile, const GPtrArray *functions, guint event);

#endif
