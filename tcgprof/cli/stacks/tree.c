/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stacks/tree.h"

#include <string.h>

#include "base/tuple-table.h"
#include "format/events.h"

typedef struct Node {
    Branch branch;
    GPtrArray *children; /* Node */
} Node;

typedef struct Builder {
    const Profile *profile;
    Direction direction;
    guint event;
    int time; /* the index of that event, or -1 */
    guint max_depth;
    GHashTable *roots;    /* the set of Function */
    GHashTable *children; /* parent, function -> Node */
    GPtrArray *nodes;     /* owns them; the root is first, and a parent is before its children */
} Builder;

static void node_free(gpointer data)
{
    Node *node = data;

    g_ptr_array_unref(node->children);
    g_free(node);
}

static Node *add_node(Builder *builder, const Function *function, guint depth)
{
    Node *node = g_new(Node, 1);

    *node = (Node){{.function = function, .depth = depth}, g_ptr_array_new()};
    g_ptr_array_add(builder->nodes, node);
    return node;
}

/* NULL if it would be too deep. */
static Node *add_to_child(Builder *builder, Node *parent, const Function *function, Count calls,
                          const Count *costs)
{
    if (parent->branch.depth >= builder->max_depth) {
        return NULL;
    }
    const Tuple *key = TUPLE(parent, function, 0);
    Node *child = g_hash_table_lookup(builder->children, key);
    if (!child) {
        child = add_node(builder, function, parent->branch.depth + 1);
        g_ptr_array_add(parent->children, child);
        tuple_table_insert(builder->children, key, child);
    }
    child->branch.calls = count_sum(child->branch.calls, calls);
    if (costs) {
        child->branch.cost = count_sum(child->branch.cost, costs[builder->event]);
        child->branch.time =
            count_sum(child->branch.time, builder->time < 0 ? 0 : costs[builder->time]);
    }
    return child;
}

static void add_stacks(Builder *builder, const GPtrArray *contexts)
{
    Node *root = builder->nodes->pdata[0];
    g_autofree Node **nodes = g_new0(Node *, contexts->len);
    g_autofree gboolean *is_within = g_new0(gboolean, contexts->len);

    for (guint i = 0; i < contexts->len; i++) {
        const Context *context = contexts->pdata[i];
        const Context *parent = context->parent;

        if (parent && is_within[parent->index]) {
            is_within[i] = TRUE;
            if (nodes[parent->index]) {
                nodes[i] = add_to_child(builder, nodes[parent->index], context->function,
                                        context->calls, context->inclusive);
            }
        } else if (g_hash_table_contains(builder->roots, context->function)) {
            is_within[i] = TRUE;
            nodes[i] = builder->direction == TO_CALLEES ? root : NULL;
            for (Node *node = nodes[i] ? NULL : root; node && parent; parent = parent->parent) {
                node = add_to_child(builder, node, parent->function, context->calls,
                                    context->inclusive);
            }
        }
    }
}

static const GPtrArray *calls_of(const Builder *builder, const Function *function)
{
    return builder->direction == TO_CALLERS ? function->callers : function->callees;
}

static const Function *far_end(const Builder *builder, const Call *call)
{
    return builder->direction == TO_CALLERS ? call->caller : call->callee;
}

/* Such as f.part.0, when f is a root too. Its callees are then on the second level. */
static gboolean is_below_other_roots(const Builder *builder, const Function *function)
{
    FOREACH (const Call, call, function->callers) {
        if (!g_hash_table_contains(builder->roots, call->caller)) {
            return FALSE;
        }
    }
    return builder->direction == TO_CALLEES && function->callers->len > 0;
}

/*
 * The first level takes its counts from the pairs, as a stack counts recursive calls with the
 * outermost one. Once stacks were merged it takes its costs from them too, for they stay exact.
 */
static void settle_first_level(Builder *builder, const GPtrArray *functions)
{
    Node *root = builder->nodes->pdata[0];
    const Profile *profile = builder->profile;
    gboolean is_merged =
        (profile->contexts_merged_at || profile->has_moved_stacks) && !profile->is_narrowed;
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);

    FOREACH (const Function, function, functions) {
        const GPtrArray *calls = calls_of(builder, function);
        if (is_below_other_roots(builder, function)) {
            continue;
        }
        FOREACH (const Call, call, calls) {
            const Function *other = far_end(builder, call);
            gboolean is_new = !g_hash_table_contains(builder->children, TUPLE(root, other, 0));
            gboolean is_recursive = call->inclusive[0] == 0;
            gboolean is_within =
                builder->direction == TO_CALLERS && g_hash_table_contains(builder->roots, other);

            if (g_str_equal(other->name, NAME_ROOT) || (is_within && !is_recursive)) {
                continue;
            }
            Node *node = add_to_child(builder, root, other, 0, NULL);
            if (g_hash_table_add(settled, node)) {
                node->branch.calls = 0;
                node->branch.cost = is_merged ? 0 : node->branch.cost;
                node->branch.time = is_merged ? 0 : node->branch.time;
                node->branch.is_recursive = is_new && is_recursive;
            }
            add_to_child(builder, root, other, call->count, is_merged ? call->inclusive : NULL);
        }
    }
}

static void add_pairs_of(Builder *builder, Node *node, const Function *function)
{
    const GPtrArray *calls = calls_of(builder, function);

    FOREACH (const Call, call, calls) {
        if (!g_str_equal(far_end(builder, call)->name, NAME_ROOT)) {
            add_to_child(builder, node, far_end(builder, call), call->count, call->inclusive);
        }
    }
}

/* Breadth first, so a function is opened where it is nearest to the root. */
static void add_pairs(Builder *builder, const GPtrArray *functions)
{
    g_autoptr(GHashTable) opened = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < functions->len; i++) {
        g_hash_table_add(opened, functions->pdata[i]);
        add_pairs_of(builder, builder->nodes->pdata[0], functions->pdata[i]);
    }
    for (guint i = 1; i < builder->nodes->len; i++) {
        Node *node = builder->nodes->pdata[i];
        if (g_hash_table_add(opened, (gpointer)node->branch.function)) {
            add_pairs_of(builder, node, node->branch.function);
        }
    }
}

static int compare_cheapest(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Branch *a = &(*(Node *const *)a_pointer)->branch;
    const Branch *b = &(*(Node *const *)b_pointer)->branch;
    int order = count_order(a->cost, b->cost);

    order = order ? order : strcmp(b->function->name, a->function->name);
    return order ? order : count_order(b->function->index, a->function->index);
}

static GArray *flatten(Node *root)
{
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    g_autoptr(GPtrArray) stack = g_ptr_array_new();

    for (g_ptr_array_add(stack, root); stack->len > 0;) {
        Node *node = g_ptr_array_steal_index(stack, stack->len - 1);
        g_array_append_vals(branches, &node->branch, node != root);
        g_ptr_array_sort(node->children, compare_cheapest);
        g_ptr_array_extend(stack, node->children, NULL, NULL);
    }
    return branches;
}

static GHashTable *set_of(const GPtrArray *functions)
{
    GHashTable *set = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < functions->len; i++) {
        g_hash_table_add(set, functions->pdata[i]);
    }
    return set;
}

GArray *call_tree(const Profile *profile, const GPtrArray *functions, Direction direction,
                  guint event, guint max_depth)
{
    g_autoptr(GHashTable) roots = set_of(functions);
    g_autoptr(GHashTable) children = tuple_table_new(NULL);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(node_free);
    Builder builder = {
        profile,
        direction,
        event,
        profile_event(profile, EVENT_TIME),
        max_depth ? max_depth : G_MAXUINT,
        roots,
        children,
        nodes,
    };
    Node *root = add_node(&builder, NULL, 0);

    if (profile->contexts->len == 0) {
        add_pairs(&builder, functions);
        return flatten(root);
    }
    add_stacks(&builder, profile->contexts);
    settle_first_level(&builder, functions);
    return flatten(root);
}

Count call_tree_root_cost(const Profile *profile, const GPtrArray *functions, guint event)
{
    g_autoptr(GHashTable) roots = set_of(functions);
    Count cost = 0;

    FOREACH (const Function, function, functions) {
        Count from_outside = function->inclusive[event];
        FOREACH (const Call, call, function->callers) {
            if (call->caller != function && g_hash_table_contains(roots, call->caller)) {
                from_outside -= MIN(from_outside, call->inclusive[event]);
            }
        }
        cost = count_sum(cost, from_outside);
    }
    return MIN(cost, profile->totals[event]);
}
