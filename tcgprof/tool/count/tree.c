/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/tree.h"

#include "base/arena.h"
#include "base/options.h"

/* Guest functions can have thousands of siblings, so they are found through a table. */
typedef struct {
    VgHashNode link;
    Node *node;
} GuestChild;

static Arena arena;
static VgHashTable *guest_children;
static XArray *roots;
static Word node_counts[2]; /* the host's and the guest's, so that neither crowds out the other */
static Bool bound_reached;

static Bool nodes_equal(const Node *a, const Node *b)
{
    return a->function == b->function && a->parent == b->parent && a->phase == b->phase &&
           a->labels == b->labels && a->counted_kinds == b->counted_kinds;
}

static Word guest_children_differ(const void *a, const void *b)
{
    return !nodes_equal(((const GuestChild *)a)->node, ((const GuestChild *)b)->node);
}

static GuestChild guest_child_key(Node *node)
{
    return (GuestChild){{NULL, hash_word((UWord)node->parent, (UWord)node->function * 31)}, node};
}

static Node *find_child(Node *wanted)
{
    if (wanted->function->kind == FUNCTION_TCG) {
        GuestChild key = guest_child_key(wanted);
        const GuestChild *known = VG_(HT_gen_lookup)(guest_children, &key, guest_children_differ);

        return known ? known->node : NULL;
    }
    Node *node = wanted->parent->first_child;

    while (node && !nodes_equal(node, wanted)) {
        node = node->next_sibling;
    }
    return node;
}

static Node *add(const Node *model)
{
    Node *node = arena_take(&arena, sizeof *node + cost_bytes());

    *node = *model;
    node_counts[node->function->kind == FUNCTION_TCG]++;
    if (node->parent) {
        node->next_sibling = node->parent->first_child;
        node->parent->first_child = node;
    }
    if (node->function->kind == FUNCTION_TCG) {
        GuestChild *child = arena_take(&arena, sizeof *child);

        *child = guest_child_key(node);
        VG_(HT_add_node)(guest_children, child);
    }
    return node;
}

static Node *root_for(ThreadKey thread)
{
    for (Word i = 0; i < array_size(roots); i++) {
        if (threads_equal(((const Node *)list_at(roots, i))->thread, thread)) {
            return list_at(roots, i);
        }
    }
    guest_children = guest_children ? guest_children : VG_(HT_construct)("tcgprof.guest-children");
    list_add(&roots, add(&(Node){.function = function_root(), .thread = thread}));
    return list_at(roots, array_size(roots) - 1);
}

Node *tree_node_for(const Context *context, Bool required)
{
    if (!context->parent) {
        return root_for(context->mode.thread);
    }
    Node wanted = {
        .parent = context->parent->tree_node,
        .function = context->function,
        .labels = labels_shown(context->mode.labels),
        .phase = context->phase,
        .thread = context->mode.thread,
    };

    for (const Label *label = context->mode.labels; label != context->parent->mode.labels;
         label = label->next) {
        wanted.counted_kinds |= (label->counts && label->text[0]) << label->kind->index;
    }
    tl_assert(wanted.parent);

    Node *node = find_child(&wanted);
    if (node) {
        return node;
    }
    if (!required && node_counts[wanted.function->kind == FUNCTION_TCG] >= options.max_contexts) {
        bound_reached = True;
        return NULL;
    }
    return add(&wanted);
}

const XArray *tree_roots(void)
{
    return roots;
}

Bool tree_bound_reached(void)
{
    return bound_reached;
}

void tree_clear(void)
{
    table_forget(&guest_children);
    array_free(roots);
    arena_clear(&arena);
    roots = NULL;
    node_counts[0] = node_counts[1] = 0;
    bound_reached = False;
}
