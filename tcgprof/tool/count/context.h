/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The tree of calling contexts. A context is one function, entered from one place in its parent.
 *
 * Recursion is folded: a call to a function that is on the path leads back to that ancestor, as
 * long as no function would drop out of the path, which keeps every inclusive cost exact. Such a
 * call is an alias, a node that only counts calls.
 *
 * Past --max-contexts, new contexts are transient: from time to time they are merged into their
 * parents. A context whose phase differs from its parent's is never transient.
 */
#ifndef TCGPROF_COUNT_CONTEXT_H
#define TCGPROF_COUNT_CONTEXT_H

#include "count/superblock.h"
#include "qemu/phase.h"

/* What a root fixes for all beneath it. */
typedef struct {
    UShort thread; /* with --separate-threads=yes; else 0 */
    Bool enabled;  /* instrumentation is on */
    Bool collects; /* flipped by each function of --toggle-collect */
} CollectState;

typedef struct Context {
    VgHashNode node;
    ULong *slots; /* NULL until it runs, and whenever they have been released */
    ULong calls;
    struct Context *parent; /* NULL for a root */
    Function *function;
    Place *site;
    struct Context *alias; /* where this call really leads */
    struct Context *next_with_slots;
    struct Context *listed_children; /* linked through `node`; the rest are in a table */
    UInt index;                      /* in contexts_all() */
    UInt depth;
    UInt distinct; /* functions on the path */
    CollectState mode;
    UChar entry;
    UChar phase;
    Bool recursive; /* its function is on its parent's path */
    Bool transient;
    Bool pinned;
    UChar child_count; /* ever made; it stops just past the most that are listed */
    UShort shared;     /* the number of the shared tree that it is in, from 1; or 0 */
    ULong cost[];      /* its own, and that of what was merged into it */
} Context;

/* What a context of a shared tree has done for all its borrowers. It follows `cost`. */
typedef struct {
    ULong calls;
    ULong cost[];
} SharedSums;

static inline SharedSums *context_sums(const Context *shared)
{
    return (SharedSums *)((Addr)shared->cost + cost_bytes());
}

/* Caches hold a context's distance from this one, which has no slots. So an empty cache misses. */
extern Context context_none;

static inline Context *context_cached(ULong distance)
{
    return (Context *)((Addr)&context_none + distance);
}

static inline Context *context_of(const ULong *slots)
{
    return (Context *)slots[SLOT_CONTEXT];
}

static inline Bool context_counts(const Context *context)
{
    return context->mode.enabled && context->mode.collects;
}

static inline Context *context_led_to(Context *arc)
{
    return arc->alias ? arc->alias : arc;
}

Context *context_root(CollectState mode, Phase phase);

/* The child or alias for a call. */
Context *context_arc(Context *parent, Place *site, Function *callee, Entry entry);

/* The root of a new shared tree, which stands in for this call. See shared-tree.h. */
Context *context_new_shared(const Context *arc);

/* All of that tree, parents first. None is transient. */
const XArray *context_members(const Context *root);

/* In order of creation, so parents come first, but for that of a shared tree. */
const XArray *contexts_all(void);
UInt contexts_max_depth(void);
Bool contexts_bound_reached(void);

/* Whether enough transient contexts have gathered to merge them. */
Bool contexts_need_sweep(void);

/*
 * Merges the transient contexts into their parents and frees them, but for the pinned ones and
 * their ancestors. No context may have slots. `retire` sees each first, children before parents.
 */
void contexts_sweep(void (*retire)(const Context *context));

/* How many there have been. */
extern UInt contexts_sweeps;

#endif
