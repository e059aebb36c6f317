/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/tree.h"

#include "base/arena.h"
#include "base/options.h"
#include "count/context.h"
#include "qemu/program.h"

typedef struct Node {
    struct Node *parent;
    struct Node *first_child;
    struct Node *next_sibling;
    Function *function;
    Phase phase;
    UInt id;
    Bool needed;
    ULong calls;
    ULong cost[];
} Node;

/* Guest functions can have thousands of siblings, so they are found through a table. Others have
 * few. */
typedef struct {
    VgHashNode link;
    const Node *parent;
    const Function *function;
    Node *node;
} GuestChild;

struct Tree {
    Arena arena;
    VgHashTable *guest_children;
    Node *root;
    Bool is_shared;
};

static Word guest_children_differ(const void *a, const void *b)
{
    const GuestChild *left = a;
    const GuestChild *right = b;

    return left->parent != right->parent || left->function != right->function;
}

/* A borrower's phase holds all that its tree cost, even a signal handler. */
static Phase phase_of(const Context *context)
{
    return context->shared ? PHASE_TRANSLATE : context->phase;
}

static Node *add_child(Tree *tree, Node *parent, const Context *context)
{
    Node *node = arena_take(&tree->arena, sizeof *node + cost_bytes());

    node->parent = parent;
    node->next_sibling = parent->first_child;
    node->function = context->function;
    node->phase = phase_of(context);
    parent->first_child = node;
    return node;
}

static Node *child_for(Tree *tree, Node *parent, const Context *context)
{
    if (context->function->kind != FUNCTION_TCG) {
        Node *node = parent->first_child;

        while (node && (node->function != context->function || node->phase != phase_of(context))) {
            node = node->next_sibling;
        }
        return node ? node : add_child(tree, parent, context);
    }

    GuestChild wanted = {{NULL, hash_word((UWord)parent, (UWord)context->function)},
                         parent,
                         context->function,
                         NULL};
    GuestChild *known = VG_(HT_gen_lookup)(tree->guest_children, &wanted, guest_children_differ);

    if (!known) {
        known = VG_(malloc)("tcgprof.guest-child", sizeof *known);
        *known = wanted;
        known->node = add_child(tree, parent, context);
        VG_(HT_add_node)(tree->guest_children, known);
    }
    return known->node;
}

static void need(Writer *writer, Node *node)
{
    for (; node->parent && !node->needed; node = node->parent) {
        node->needed = True;
        writer_declare(writer, node->function);
    }
}

Tree *tree_gather(Writer *writer, Bool is_shared)
{
    const XArray *contexts = contexts_all();
    Node **node_of = VG_(calloc)("tcgprof.nodes", array_size(contexts) + 1, sizeof *node_of);
    Tree *tree = VG_(calloc)("tcgprof.tree", 1, sizeof *tree);

    tree->is_shared = is_shared;
    tree->guest_children = VG_(HT_construct)("tcgprof.guest-children");
    tree->root = arena_take(&tree->arena, sizeof(Node));
    for (Word i = 0; i < array_size(contexts); i++) {
        const Context *context = list_at(contexts, i);

        node_of[i] = tree->root;
        if (!context->parent || (context->shared != 0) != is_shared ||
            context->mode.thread != writer->thread || context->function->kind == FUNCTION_PLT) {
            continue;
        }

        Node *node = context->parent->shared == context->shared ? node_of[context->parent->index]
                                                                : tree->root;
        const ULong *cost = is_shared ? context_sums(context)->cost : context->cost;
        ULong calls = is_shared ? context_sums(context)->calls : context->calls;

        calls = context_counts(context) && !context->transient ? calls : 0;
        if (!context->transient) {
            node = context->alias ? node_of[context->alias->index] : child_for(tree, node, context);
        }
        node_of[i] = node;
        node->calls += calls;
        cost_add(node->cost, cost);
        if (calls || !cost_is_zero(cost)) {
            need(writer, node);
        }
    }
    VG_(HT_destruct)(tree->guest_children, VG_(free));
    VG_(free)(node_of);
    return tree;
}

/* The reverse of the order in which siblings are written. */
static Int order_nodes(const void *a, const void *b)
{
    const Node *left = *(const Node *const *)a;
    const Node *right = *(const Node *const *)b;

    return left->function != right->function
               ? ORDER(right->function->output_id, left->function->output_id)
               : ORDER(right->phase, left->phase);
}

static void write_node(Writer *writer, const Tree *tree, const Node *node)
{
    OutputFile *file = writer->file;
    const ULong ids[] = {node->id, node->parent->id, node->function->output_id};

    file_put(file, tree->is_shared ? RECORD_START "translator-context " : RECORD_START "context ");
    for (UInt i = 0; i < COUNT_OF(ids); i++) {
        file_number(file, ids[i]);
        file_put(file, " ");
    }
    file_put(file, program.mode == QEMU_NONE ? "-" : phase_name(node->phase));
    file_put(file, " ");
    file_number(file, node->calls);
    writer_costs(writer, node->cost);
    file_put(file, "\n");
}

static void push_children(XArray *waiting, const Node *node)
{
    Word first = array_size(waiting);

    for (Node *child = node->first_child; child; child = child->next_sibling) {
        if (child->needed) {
            VG_(addToXA)(waiting, &child);
        }
    }
    if (array_size(waiting) - first > 1) {
        VG_(ssort)
        (VG_(indexXA)(waiting, first), array_size(waiting) - first, sizeof node, order_nodes);
    }
}

void tree_write(Writer *writer, Tree *tree)
{
    XArray *waiting = array_new("tcgprof.waiting", sizeof(Node *));

    push_children(waiting, tree->root);
    for (UInt id = 1; array_size(waiting) > 0; id++) {
        Node *node = list_at(waiting, array_size(waiting) - 1);

        VG_(dropTailXA)(waiting, 1);
        node->id = id;
        write_node(writer, tree, node);
        push_children(waiting, node);
    }
    if (contexts_bound_reached() && !tree->is_shared) {
        writer_record(writer, "contexts-merged %ld\n", (Word)options.max_contexts);
    }
    array_free(waiting);
    arena_clear(&tree->arena);
    VG_(free)(tree);
}
