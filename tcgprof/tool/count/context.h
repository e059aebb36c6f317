/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The calling contexts that code counts in. A context is one function, entered from one place in
 * its parent, with one list of labels.
 *
 * Recursion is folded: a call to a function that is on the path leads back to that ancestor, as
 * long as no function would drop out of the path, which keeps every inclusive cost exact. Such a
 * call is an alias, a context that only counts calls.
 *
 * Contexts hold only recent cost: count/drain.c moves it into the tables that a profile is written
 * from. So those that are on no stack are freed from time to time, and made again when needed.
 */
#ifndef TCGPROF_COUNT_CONTEXT_H
#define TCGPROF_COUNT_CONTEXT_H

#include "count/labels.h"
#include "count/superblock.h"
#include "qemu/phase.h"

/* Which thread a cost is of. */
typedef struct {
    UShort number; /* see thread.h */
    UShort file;   /* with --separate-threads=yes, its ThreadId; else 0 */
} ThreadKey;

/* What a context inherits from its parent. */
typedef struct {
    const Label *labels;
    ThreadKey thread;
    UShort guest_process; /* see qemu/guest-process.h; or 0 */
    UChar vcpu;           /* see qemu/vcpu.h; or 0 */
    Bool enabled : 1;     /* instrumentation is on */
    Bool collects : 1;    /* flipped by each function of --toggle-collect */
} Mode;

typedef struct Context {
    VgHashNode node;
    ULong *slots; /* NULL until it runs, and whenever they have been released */
    ULong calls;
    struct Context *parent; /* NULL for a root */
    Function *function;
    Place *site;
    struct Context *alias;     /* where this call really leads */
    struct Context *confirmed; /* its like with a final label, if its own is provisional; or NULL */
    struct Context *next_with_slots;
    struct Context *first_child;
    struct Context *next_sibling;
    struct Node *tree_node; /* where its cost is drained to; NULL until it has been */
    Mode mode;
    UInt depth;
    UInt distinct; /* functions on the path */
    UChar entry;
    UChar phase;
    UChar child_count; /* it stops just past the most that are searched as a list */
    UChar drain_flags;
    Bool recursive; /* its function is on its parent's path */
    Bool in_guest;  /* it is generated code, or that has called it */
    Bool pinned;    /* the next sweep must keep it */
    Bool had_gi;    /* Gi was drained from it since the counts were zeroed */
    ULong cost[];
} Context;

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

static inline Bool threads_equal(ThreadKey a, ThreadKey b)
{
    return a.number == b.number && a.file == b.file;
}

static inline Bool modes_equal(Mode a, Mode b)
{
    return a.labels == b.labels && threads_equal(a.thread, b.thread) && a.enabled == b.enabled &&
           a.collects == b.collects && a.vcpu == b.vcpu && a.guest_process == b.guest_process;
}

/* Whether `above` is the context itself, or one of its ancestors. */
Bool context_is_within(const Context *context, const Context *above);

Context *context_root(Mode mode, Phase phase);

/* The child or alias for a call. `labels` end in the parent's. */
Context *context_labelled_arc(Context *parent, Place *site, Function *callee, Entry entry,
                              const Label *labels);

static inline Context *context_arc(Context *parent, Place *site, Function *callee, Entry entry)
{
    return context_labelled_arc(parent, site, callee, entry, parent->mode.labels);
}

/* The same call as `model`, with the labels that it adds, from another parent. */
Context *context_like(const Context *model, Context *parent);

/* In order of creation, so parents come first. */
const XArray *contexts_all(void);
UInt contexts_max_depth(void);

/* Frees all but the pinned contexts and their ancestors. None may have slots, or a cost to lose. */
void contexts_sweep(void);

/* How many sweeps there have been. Whoever remembers a context must remember this too. */
extern UInt contexts_sweeps;

#endif
