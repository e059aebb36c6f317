/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/context.h"

#include "pub_tool_poolalloc.h"

#define MOST_LISTED 8
#define CONTEXTS_PER_POOL 1024

Context context_none;
UInt contexts_sweeps;

static PoolAlloc *pool;
static VgHashTable *table; /* the roots, and the children of contexts that have many */
static XArray *contexts;
static UInt max_depth;

static Word contexts_differ(const void *a, const void *b)
{
    const Context *left = a;
    const Context *right = b;

    return left->parent != right->parent || left->site != right->site ||
           left->function != right->function || left->entry != right->entry ||
           left->mode.labels != right->mode.labels ||
           (!left->parent &&
            (left->phase != right->phase || !modes_equal(left->mode, right->mode)));
}

static UWord hash_context(const Context *context)
{
    return hash_word(
        hash_word((UWord)context->parent + context->mode.thread.number, (UWord)context->site),
        (UWord)context->function + (UWord)context->mode.labels + context->mode.guest_process);
}

static void add_to_table(Context *context)
{
    context->node.key = hash_context(context);
    VG_(HT_add_node)(table, context);
}

static Context *find_in_table(Context *wanted)
{
    wanted->node.key = hash_context(wanted);
    return table ? VG_(HT_gen_lookup)(table, wanted, contexts_differ) : NULL;
}

static void link_context(Context *context)
{
    Context *parent = context->parent;

    list_add(&contexts, context);
    if (!parent) {
        add_to_table(context);
        return;
    }
    context->next_sibling = parent->first_child;
    parent->first_child = context;
    if (parent->child_count > MOST_LISTED) {
        add_to_table(context);
    } else if (++parent->child_count > MOST_LISTED) {
        for (Context *child = context; child; child = child->next_sibling) {
            add_to_table(child);
        }
    }
}

static Context *add(const Context *model)
{
    if (!pool) {
        pool = VG_(newPA)(sizeof *model + cost_bytes(), CONTEXTS_PER_POOL, VG_(malloc),
                          "tcgprof.contexts", VG_(free));
        table = VG_(HT_construct)("tcgprof.contexts");
    }
    Context *context = VG_(allocEltPA)(pool);

    *context = *model;
    cost_zero(context->cost);
    link_context(context);
    return context;
}

Bool context_is_within(const Context *context, const Context *above)
{
    while (context->depth > above->depth) {
        context = context->parent;
    }
    return context == above;
}

Context *context_root(Mode mode, Phase phase)
{
    Context wanted = {.function = function_root(), .mode = mode, .phase = phase};
    Context *root = find_in_table(&wanted);

    return root ? root : add(&wanted);
}

static void find_recursion(Context *arc)
{
    for (Context *above = arc->parent; above && !arc->alias; above = above->parent) {
        if (above->function == arc->function) {
            arc->recursive = True;
            if (above->distinct == arc->parent->distinct && above->phase == arc->phase &&
                above->mode.labels == arc->mode.labels) {
                arc->alias = above;
            }
        }
    }
}

static Context *add_arc(Context *arc)
{
    const Context *parent = arc->parent;
    Bool is_for_guest = entry_is_for_guest(arc->entry);

    arc->phase = is_for_guest && !phase_is_translator(arc->function)
                     ? PHASE_SYSCALL
                     : phase_of_call(parent->phase, parent->function, arc->function);
    find_recursion(arc);
    arc->depth = parent->depth + 1;
    arc->distinct = parent->distinct + !arc->recursive;
    arc->in_guest = arc->function->kind == FUNCTION_TCG || (parent->in_guest && !is_for_guest);
    arc->mode.collects ^= code_of(arc->function)->toggles && !arc->recursive;
    arc->mode.collects ^= arc->entry == ENTRY_FOR_GUEST_TOGGLED;
    max_depth = MAX(max_depth, arc->depth);
    return add(arc);
}

Context *context_labelled_arc(Context *parent, Place *site, Function *callee, Entry entry,
                              const Label *labels)
{
    /* Most contexts have a few children, which a list finds sooner than the table does. */
    for (Context *child = parent->child_count <= MOST_LISTED ? parent->first_child : NULL; child;
         child = child->next_sibling) {
        if (child->site == site && child->function == callee && child->entry == entry &&
            child->mode.labels == labels) {
            return child;
        }
    }
    Context wanted = {
        .parent = parent, .function = callee, .site = site, .entry = entry, .mode = parent->mode};

    wanted.mode.labels = labels;

    Context *arc = parent->child_count > MOST_LISTED ? find_in_table(&wanted) : NULL;
    return arc ? arc : add_arc(&wanted);
}

Context *context_like(const Context *model, Context *parent)
{
    return context_labelled_arc(
        parent, model->site, model->function, model->entry,
        labels_rebase(model->mode.labels, model->parent->mode.labels, parent->mode.labels));
}

const XArray *contexts_all(void)
{
    return contexts;
}

UInt contexts_max_depth(void)
{
    return max_depth;
}

void contexts_sweep(void)
{
    XArray *old = contexts;

    for (Word i = array_size(old) - 1; i >= 0; i--) {
        const Context *context = list_at(old, i);

        if (context->pinned && context->parent) {
            context->parent->pinned = True;
        }
    }
    table_forget(&table);
    table = VG_(HT_construct)("tcgprof.contexts");
    contexts = NULL;
    for (Word i = 0; i < array_size(old); i++) {
        Context *context = list_at(old, i);

        tl_assert(!context->slots);
        if (context->pinned) {
            context->pinned = False;
            context->first_child = context->confirmed = NULL;
            context->child_count = 0;
            link_context(context);
        } else {
            VG_(freeEltPA)(pool, context);
        }
    }
    array_free(old);
    contexts_sweeps++;
}
