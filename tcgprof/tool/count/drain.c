/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/drain.h"

#include "count/accounts.h"
#include "count/edges.h"
#include "count/slots.h"
#include "count/timeline.h"
#include "count/totals.h"
#include "count/tree.h"

/* In Context.drain_flags. A context has each of the first two if any of its descendants does. */
enum {
    HAS_COUNTS = 1,
    NEEDS_OWN_NODE = 2, /* even past the bound */
    IS_HELD = 4,        /* it is not to be drained this time */
};

#define PREFETCHED_CONTEXTS 8

static Bool is_provisional(const Context *context)
{
    const Label *label = context->mode.labels;

    while (label && !label->is_provisional) {
        label = label->next;
    }
    return label != NULL;
}

static ULong counted_calls(const Context *context)
{
    return context_counts(context) ? context->calls : 0;
}

static void mark(Context *context, Bool holds_provisional)
{
    Context *parent = context->parent;

    if (counted_calls(context) || !cost_is_zero(context->cost)) {
        Bool is_held = holds_provisional && is_provisional(context);

        context->pinned |= is_held;
        context->drain_flags |= is_held ? IS_HELD : HAS_COUNTS;
    }
    if (parent && context->drain_flags & HAS_COUNTS) {
        if (!parent->parent || context->phase != parent->phase ||
            context->mode.labels != parent->mode.labels) {
            context->drain_flags |= NEEDS_OWN_NODE;
        }
        parent->drain_flags |= context->drain_flags & ~IS_HELD;
    }
}

/* The node that takes the context's cost. Only one of the context's own is remembered. */
static Node *find_node(Context *context)
{
    if (!context->tree_node && (!context->parent || context->parent->tree_node)) {
        context->tree_node = context->alias ? context->alias->tree_node
                             : context->function->kind == FUNCTION_PLT
                                 ? NULL
                                 : tree_node_for(context, context->drain_flags & NEEDS_OWN_NODE);
    }
    while (!context->tree_node) {
        tl_assert(context->parent);
        context = context->parent;
    }
    return context->tree_node;
}

static Function *guest_on_stack(const Context *context)
{
    while (context->in_guest && context->function->kind != FUNCTION_TCG) {
        tl_assert(context->parent);
        context = context->parent;
    }
    return context->in_guest ? context->function : NULL;
}

static void add_to_accounts(const Context *context, Function *guest)
{
    const Label *inherited = context->parent ? context->parent->mode.labels : NULL;
    Bool is_own = True;

    for (const Label *label = context->mode.labels; label; label = label->next) {
        is_own &= label != inherited;
        if (labels_find(context->mode.labels, label->kind) == label) {
            accounts_add(label, label->guest ? label->guest : guest, context->mode,
                         is_own && label->counts ? counted_calls(context) : 0,
                         context->cost[EVENT_IR]);
        }
    }
}

static void add_own_cost(Context *context)
{
    Node *node = find_node(context);
    Function *guest = guest_on_stack(context);

    node->calls += context->tree_node ? counted_calls(context) : 0;
    cost_add(node->cost, context->cost);
    totals_add(context->mode.thread, context->phase, context->cost);
    context->had_gi |= context->cost[EVENT_GI] != 0;
    add_to_accounts(context, guest);
    timeline_add(context->mode, context->phase, guest, context->cost);
}

/* Its children have been added to it, so its cost is inclusive by now. */
static void pass_up(Context *context)
{
    if (context->parent) {
        edges_add(context);
        cost_add(context->parent->cost, context->cost);
    }
    cost_zero(context->cost);
    context->calls = 0;
}

/* Returns how many contexts had a cost. */
static Word drain(Bool holds_provisional)
{
    static Context **counted;
    static Word capacity;
    Word count = array_size(contexts_all());
    Context **contexts = count ? VG_(indexXA)(contexts_all(), 0) : NULL;
    Word first = count;

    if (!counted || capacity < count) {
        capacity = 2 * count + 1;
        counted = VG_(realloc)("tcgprof.counted", counted, capacity * sizeof(Context *));
    }
    accounts_settle();
    for (Word i = count - 1; i >= 0; i--) {
        __builtin_prefetch(contexts[MAX(i, PREFETCHED_CONTEXTS) - PREFETCHED_CONTEXTS]->cost);
        mark(contexts[i], holds_provisional);
        if (contexts[i]->drain_flags & HAS_COUNTS) {
            counted[--first] = contexts[i];
        } else {
            contexts[i]->drain_flags = 0;
        }
    }
    for (Word i = first; i < count; i++) {
        add_own_cost(counted[i]);
    }
    for (Word i = count - 1; i >= first; i--) {
        pass_up(counted[i]);
        counted[i]->drain_flags = 0;
    }
    return count - first;
}

void drain_all(void)
{
    slots_settle_all();
    drain(False);
}

void drain_before_sweep(void)
{
    drain(True);
}

Word drain_for_timeline(void)
{
    slots_settle_contexts();
    return drain(True);
}

void drain_zero(void)
{
    slots_settle_all();
    for (Word i = 0; i < array_size(contexts_all()); i++) {
        Context *context = list_at(contexts_all(), i);

        cost_zero(context->cost);
        context->calls = 0;
        context->tree_node = NULL;
        context->had_gi = False;
    }
    tree_clear();
    edges_zero();
    accounts_zero();
    totals_zero();
    timeline_zero();
}
