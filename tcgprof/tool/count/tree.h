/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The cost of every call stack, as a profile holds it. Contexts that differ only in their call
 * sites are one node here, and aliases and PLT stubs have none of their own.
 *
 * Past --max-contexts, a new stack is merged into its caller's, unless it begins a thread, a signal
 * handler, a phase or a cause. Nodes last until the counts are zeroed.
 */
#ifndef TCGPROF_COUNT_TREE_H
#define TCGPROF_COUNT_TREE_H

#include "count/context.h"

typedef struct Node {
    struct Node *parent; /* NULL for a thread's root */
    struct Node *first_child;
    struct Node *next_sibling;
    Function *function;
    const Label *labels;  /* as labels_shown() gives them */
    UShort counted_kinds; /* a bit for each kind of cause of which its calls are the count */
    UChar phase;
    ThreadKey thread;
    ULong calls;
    ULong cost[];
} Node;

/*
 * The node for a context whose parent has one. NULL if that would be a new one past the bound, and
 * it is not `required`.
 */
Node *tree_node_for(const Context *context, Bool required);

/* Node: one for each thread. */
const XArray *tree_roots(void);
Bool tree_bound_reached(void);
void tree_clear(void);

#endif
