/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/context.h"

#include "pub_tool_poolalloc.h"

#include "base/options.h"

#define FEWEST_SWEPT 4096
#define MOST_LISTED 8
#define CONTEXTS_PER_POOL 1024

Context context_none;
UInt contexts_sweeps;

static PoolAlloc *pool;
static VgHashTable *table;
static XArray *contexts;
static XArray *roots;
static XArray *members; /* an array for each shared tree */
static UInt max_depth;
/* The host's, and the guest's, so that neither crowds out the other. */
static Word permanent_counts[2];
static Word transients_since_sweep;
static Bool bound_reached;

static Context *add(const Context *model)
{
    if (!pool) {
        pool = VG_(newPA)(sizeof *model + cost_bytes(), CONTEXTS_PER_POOL, VG_(malloc),
                          "tcgprof.contexts", VG_(free));
    }

    Context *context = model->shared
                           ? VG_(calloc)("tcgprof.shared-context", 1,
                                         sizeof *model + sizeof(SharedSums) + 2 * cost_bytes())
                           : VG_(allocEltPA)(pool);

    *context = *model;
    cost_zero(context->cost);
    context->index = array_size(contexts);
    list_add(&contexts, context);
    if (context->shared) {
        list_add(VG_(indexXA)(members, context->shared - 1), context);
    }
    return context;
}

Context *context_root(CollectState mode, Phase phase)
{
    for (Word i = 0; i < array_size(roots); i++) {
        Context *root = list_at(roots, i);

        if (root->phase == phase && VG_(memcmp)(&root->mode, &mode, sizeof mode) == 0) {
            return root;
        }
    }

    Context *root = add(&(Context){.function = function_root(), .mode = mode, .phase = phase});

    list_add(&roots, root);
    return root;
}

Context *context_new_shared(const Context *arc)
{
    list_add(&members, NULL);
    return add(&(Context){.parent = arc->parent,
                          .function = arc->function,
                          .site = arc->site,
                          .mode = arc->mode,
                          .entry = arc->entry,
                          .phase = arc->phase,
                          .shared = array_size(members)});
}

const XArray *context_members(const Context *root)
{
    return list_at(members, root->shared - 1);
}

static void find_recursion(Context *arc)
{
    for (Context *above = arc->parent; above && !arc->alias && above->shared == arc->shared;
         above = above->parent) {
        if (above->function == arc->function) {
            arc->recursive = True;
            if (above->distinct == arc->parent->distinct && above->phase == arc->phase) {
                arc->alias = above;
            }
        }
    }
}

static void apply_bound(Context *arc)
{
    arc->transient = True;
    if (permanent_counts[arc->function->kind == FUNCTION_TCG] >= options.max_contexts &&
        arc->phase == arc->parent->phase && arc->parent->parent) {
        transients_since_sweep++;
        bound_reached = True;
        return;
    }
    for (Context *kept = arc; kept->transient; kept = kept->parent) {
        kept->transient = False;
        permanent_counts[kept->function->kind == FUNCTION_TCG]++;
    }
}

static Word arcs_differ(const void *a, const void *b)
{
    const Context *left = a;
    const Context *right = b;

    return left->parent != right->parent || left->site != right->site ||
           left->function != right->function || left->entry != right->entry;
}

/* Most contexts have a few children, which a list finds sooner than the table does. */
static Context *find_child(const Context *wanted)
{
    const Context *parent = wanted->parent;
    Context *child = parent->listed_children;

    while (child && arcs_differ(child, wanted)) {
        child = (Context *)child->node.next;
    }
    return child || parent->child_count <= MOST_LISTED
               ? child
               : VG_(HT_gen_lookup)(table, wanted, arcs_differ);
}

static void link_child(Context *child)
{
    Context *parent = child->parent;

    parent->child_count += parent->child_count <= MOST_LISTED;
    if (parent->child_count > MOST_LISTED) {
        VG_(HT_add_node)(table, child);
    } else {
        child->node.next = (VgHashNode *)parent->listed_children;
        parent->listed_children = child;
    }
}

static void unlink_child(Context *child)
{
    Context **link = &child->parent->listed_children;

    while (*link && *link != child) {
        link = (Context **)&(*link)->node.next;
    }
    if (*link) {
        *link = (Context *)child->node.next;
    } else {
        VG_(HT_gen_remove)(table, child, arcs_differ);
    }
}

Context *context_arc(Context *parent, Place *site, Function *callee, Entry entry)
{
    Context wanted = {
        .node.key = hash_word(hash_word((UWord)parent, (UWord)site), (UWord)callee),
        .parent = parent,
        .function = callee,
        .site = site,
        .entry = entry,
        .shared = parent->shared,
    };

    if (!table) {
        table = VG_(HT_construct)("tcgprof.contexts");
    }

    Context *arc = find_child(&wanted);

    if (!arc) {
        arc = add(&wanted);
        arc->phase = entry_is_for_guest(entry) && !phase_is_translator(callee)
                         ? PHASE_SYSCALL
                         : phase_of_call(parent->phase, parent->function, callee);
        find_recursion(arc);
        arc->depth = parent->depth + 1;
        arc->distinct = parent->distinct + !arc->recursive;
        arc->mode = parent->mode;
        arc->mode.collects ^= code_of(callee)->toggles && !arc->recursive;
        arc->mode.collects ^= entry == ENTRY_FOR_GUEST_TOGGLED;
        if (!arc->shared) {
            apply_bound(arc);
        }
        max_depth = MAX(max_depth, arc->depth);
        link_child(arc);
    }
    return arc;
}

const XArray *contexts_all(void)
{
    return contexts;
}

UInt contexts_max_depth(void)
{
    return max_depth;
}

Bool contexts_bound_reached(void)
{
    return bound_reached;
}

Bool contexts_need_sweep(void)
{
    return transients_since_sweep > MAX(FEWEST_SWEPT, options.max_contexts / 4);
}

void contexts_sweep(void (*retire)(const Context *context))
{
    Word kept = 0;

    for (Word i = array_size(contexts) - 1; i >= 0; i--) {
        Context **at = VG_(indexXA)(contexts, i);
        Context *context = *at;

        if (context->transient && context->pinned) {
            context->parent->pinned = True;
        } else if (context->transient) {
            tl_assert(!context->slots);
            retire(context);
            cost_add(context->parent->cost, context->cost);
            unlink_child(context);
            VG_(freeEltPA)(pool, context);
            *at = NULL;
        }
    }
    for (Word i = 0; i < array_size(contexts); i++) {
        Context *context = list_at(contexts, i);

        if (context) {
            context->pinned = False;
            context->index = kept;
            *(Context **)VG_(indexXA)(contexts, kept++) = context;
        }
    }
    VG_(dropTailXA)(contexts, array_size(contexts) - kept);
    transients_since_sweep = 0;
    contexts_sweeps++;
}
