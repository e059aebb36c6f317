/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/stacks.h"

#include "base/names.h"
#include "count/tree.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/program.h"

/* A "#+" line: the path of `parent`, and then one more call. */
typedef struct Path {
    VgHashNode link;
    const struct Path *parent;
    const Node *call; /* the first node that made it */
    UInt id;
} Path;

/* A node whose row is still to be written, with the two halves of its parent's stack. */
typedef struct {
    const Node *node;
    const Path *outer;
    const Path *inner;
} Waiting;

/* The next in a walk of all below `root`, or NULL. */
static const Node *next_node(const Node *node, const Node *root)
{
    if (node->first_child) {
        return node->first_child;
    }
    while (node != root && !node->next_sibling) {
        node = node->parent;
    }
    return node == root ? NULL : node->next_sibling;
}

void stack_records_declare(Writer *writer)
{
    for (Word i = 0; i < array_size(tree_roots()); i++) {
        const Node *root = list_at(tree_roots(), i);

        for (const Node *node = root; node && root->thread.file == writer->thread;
             node = next_node(node, root)) {
            writer_declare(writer, node->function);
        }
    }
}

static Int order_labels(const Label *a, const Label *b)
{
    for (; a && b && a != b; a = a->next, b = b->next) {
        if (a->kind != b->kind || a->text != b->text) {
            return a->kind != b->kind ? ORDER(a->kind->index, b->kind->index)
                                      : VG_(strcmp)(a->text, b->text);
        }
    }
    return ORDER(a != NULL, b != NULL);
}

/* Zero for nodes that make the same call, whatever their parents. */
static Int order_calls(const Node *a, const Node *b)
{
    return a->function != b->function ? ORDER(a->function->output_id, b->function->output_id)
           : a->phase != b->phase     ? ORDER(a->phase, b->phase)
           : a->labels != b->labels   ? order_labels(a->labels, b->labels)
                                      : ORDER(a->counted_kinds, b->counted_kinds);
}

static Word paths_differ(const void *a, const void *b)
{
    const Path *left = a;
    const Path *right = b;

    return left->parent != right->parent || order_calls(left->call, right->call);
}

static void write_path(Writer *writer, const Path *path)
{
    const Node *call = path->call;

    for (const Label *label = call->labels; label; label = label->next) {
        writer_label_id(writer, label);
    }
    file_put(writer->file, "#+");
    writer_number(writer, path->id);
    writer_number(writer, path->parent ? path->parent->id : 0);
    writer_number(writer, call->function->output_id);
    file_put(writer->file, " ");
    file_put(writer->file, writer_phase_name(call->phase));
    for (const Label *label = call->labels; label; label = label->next) {
        /* Calls count only a part of the exits: most are the main loop's errands. */
        Bool counts = call->counted_kinds >> label->kind->index & 1 && label->kind != &exit_kind;

        file_printf(writer->file, " %s%u", counts ? "+" : "", writer_label_id(writer, label));
    }
    file_put(writer->file, "\n");
}

static const Path *path_for(Writer *writer, const Path *parent, const Node *call)
{
    Path wanted = {{NULL, hash_word((UWord)parent, (UWord)call->function + (UWord)call->labels)},
                   parent,
                   call,
                   0};
    Path *path = VG_(HT_gen_lookup)(writer->paths, &wanted, paths_differ);

    if (!path) {
        path = arena_take(&writer->arena, sizeof *path);
        *path = wanted;
        path->id = VG_(HT_count_nodes)(writer->paths) + 1;
        VG_(HT_add_node)(writer->paths, path);
        write_path(writer, path);
    }
    return path;
}

/* NOLINTNEXTLINE(misc-no-recursion): generated code is only a few calls below a thread's start */
static const Path *joined(Writer *writer, const Path *outer, const Path *inner)
{
    return !outer || !inner ? outer ? outer : inner
                            : path_for(writer, joined(writer, outer, inner->parent), inner->call);
}

static void write_row(Writer *writer, const Waiting *row)
{
    const ULong *cost = row->node->cost;
    UInt events = event_count();

    if (row->outer != writer->under) {
        writer->under = row->outer;
        writer_start(writer, "under");
        writer_number(writer, row->outer ? row->outer->id : 0);
        file_put(writer->file, "\n");
    }
    file_put(writer->file, "#=");
    writer_number(writer, row->inner ? row->inner->id : 0);
    writer_number(writer, row->node->calls);
    while (events > 0 && !cost[events - 1]) {
        events--;
    }
    for (Event event = 0; event < events; event++) {
        if (writer_has_event(event)) {
            writer_number(writer, cost[event]);
        }
    }
    file_put(writer->file, "\n");
}

static Int order_waiting(const void *a, const void *b)
{
    return order_calls(((const Waiting *)b)->node, ((const Waiting *)a)->node);
}

/* The last is written first. */
static void push_children(XArray *waiting, Waiting parent)
{
    Word first = array_size(waiting);

    for (const Node *child = parent.node->first_child; child; child = child->next_sibling) {
        VG_(addToXA)(waiting, &(Waiting){child, parent.outer, parent.inner});
    }
    if (array_size(waiting) - first > 1) {
        VG_(ssort)
        (VG_(indexXA)(waiting, first), array_size(waiting) - first, sizeof parent, order_waiting);
    }
}

void stack_records_write(Writer *writer, ThreadKey thread)
{
    XArray *waiting = array_new("tcgprof.waiting", sizeof(Waiting));

    const HChar *jit = name_intern(JIT_OBJECT);

    writer->under = &(Path){0}; /* no table is open */
    for (Word i = 0; i < array_size(tree_roots()); i++) {
        const Node *root = list_at(tree_roots(), i);

        if (threads_equal(root->thread, thread)) {
            push_children(waiting, (Waiting){root, NULL, NULL});
        }
    }
    while (array_size(waiting) > 0) {
        Waiting row = *(Waiting *)VG_(indexXA)(waiting, array_size(waiting) - 1);

        VG_(dropTailXA)(waiting, 1);
        if (row.node->function->object == jit) {
            row.outer = path_for(writer, joined(writer, row.outer, row.inner), row.node);
            row.inner = NULL;
        } else {
            row.inner = path_for(writer, row.inner, row.node);
        }
        if (row.node->calls || !cost_is_zero(row.node->cost)) {
            write_row(writer, &row);
        }
        push_children(waiting, row);
    }
    writer->under = NULL;
    array_free(waiting);
}
