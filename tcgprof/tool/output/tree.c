#include "output/tree.h"

#include "base/options.h"
#include "count/context.h"
#include "qemu/program.h"

typedef struct Node {
    VgHashNode link;
    struct Node *parent; /* NULL under the root */
    struct Node *first_child;
    struct Node *next_sibling;
    Function *function;
    Phase phase;
    UInt id;
    Bool needed;
    ULong calls;
    ULong cost[];
} Node;

static Word nodes_differ(const void *a, const void *b)
{
    const Node *left = a;
    const Node *right = b;

    return left->parent != right->parent || left->function != right->function ||
           left->phase != right->phase;
}

static Node *child_for(VgHashTable *table, XArray **nodes, Node *parent, const Context *context)
{
    Node wanted = {
        .link.key = hash_word((UWord)parent, (UWord)context->function * 31),
        .parent = parent,
        .function = context->function,
        .phase = context->phase,
    };
    Node *node = VG_(HT_gen_lookup)(table, &wanted, nodes_differ);

    if (!node) {
        node = VG_(calloc)("tcgprof.node", 1, sizeof *node + cost_bytes());
        *node = wanted;
        VG_(HT_add_node)(table, node);
        list_add(nodes, node);
    }
    return node;
}

static void keep_nothing(void *node)
{
    (void)node;
}

static void need(Writer *writer, Node *node)
{
    for (; node && !node->needed; node = node->parent) {
        node->needed = True;
        writer_declare(writer, node->function);
    }
}

XArray *tree_gather(Writer *writer)
{
    const XArray *contexts = contexts_all();
    Node **node_of = VG_(calloc)("tcgprof.nodes", array_size(contexts) + 1, sizeof *node_of);
    VgHashTable *table = VG_(HT_construct)("tcgprof.tree");
    XArray *nodes = NULL;

    for (Word i = 0; i < array_size(contexts); i++) {
        const Context *context = list_at(contexts, i);

        if (!context->parent || context->mode.thread != writer->thread ||
            context->function->kind == FUNCTION_PLT) {
            continue;
        }

        Node *node = node_of[context->parent->index];
        ULong calls = context_counts(context) && !context->transient ? context->calls : 0;

        if (!context->transient) {
            node = context->alias ? node_of[context->alias->index]
                                  : child_for(table, &nodes, node, context);
        }
        node_of[i] = node;
        node->calls += calls;
        cost_add(node->cost, context->cost);
        if (calls || !cost_is_zero(context->cost)) {
            need(writer, node);
        }
    }
    VG_(HT_destruct)(table, keep_nothing);
    VG_(free)(node_of);
    return nodes;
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

static void write_node(Writer *writer, const Node *node)
{
    writer_record(writer, "context %u %u %u %s %llu", node->id, node->parent ? node->parent->id : 0,
                  node->function->output_id,
                  program.mode == QEMU_NONE ? "-" : phase_name(node->phase), node->calls);
    writer_costs(writer, node->cost);
    file_put(writer->file, "\n");
}

void tree_write(Writer *writer, XArray *nodes)
{
    Node *node = NULL;
    UInt id = 0;

    array_sort(nodes, order_nodes);
    for (Word i = 0; i < array_size(nodes); i++) {
        Node *child = list_at(nodes, i);
        Node **first = child->parent ? &child->parent->first_child : &node;

        if (child->needed) {
            child->next_sibling = *first;
            *first = child;
        }
    }
    while (node) {
        node->id = ++id;
        write_node(writer, node);
        if (node->first_child) {
            node = node->first_child;
            continue;
        }
        while (node && !node->next_sibling) {
            node = node->parent;
        }
        node = node ? node->next_sibling : NULL;
    }
    if (contexts_bound_reached()) {
        writer_record(writer, "contexts-merged %ld\n", (Word)options.max_contexts);
    }
    for (Word i = 0; i < array_size(nodes); i++) {
        VG_(free)(list_at(nodes, i));
    }
    array_free(nodes);
}
