/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/edges.h"

#include "count/observer.h"

typedef struct {
    VgHashTable *table;
    XArray *list;
} Edges;

static Edges retired;
static Edges collected;

static Word edges_differ(const void *a, const void *b)
{
    const Edge *left = a;
    const Edge *right = b;

    return left->site != right->site || left->callee != right->callee;
}

static Edge *edge_in(Edges *edges, Place *site, Function *callee)
{
    Edge wanted = {{NULL, hash_word((UWord)site, (UWord)callee * 31)}, site, callee, False, 0};

    if (!edges->table) {
        edges->table = VG_(HT_construct)("tcgprof.edges");
    }

    Edge *edge = VG_(HT_gen_lookup)(edges->table, &wanted, edges_differ);

    if (!edge) {
        edge = VG_(calloc)("tcgprof.edge", 1, sizeof *edge + cost_bytes());
        *edge = wanted;
        VG_(HT_add_node)(edges->table, edge);
        list_add(&edges->list, edge);
    }
    return edge;
}

static void clear(Edges *edges)
{
    if (edges->table) {
        VG_(HT_destruct)(edges->table, VG_(free));
    }
    array_free(edges->list);
    *edges = (Edges){0};
}

static void add_context(Edges *edges, const Context *context, const ULong *inclusive)
{
    Bool has_cost = !cost_is_zero(inclusive);

    if (context->function->kind == FUNCTION_PLT ||
        !(has_cost || (context->calls && context_counts(context)))) {
        return;
    }

    Edge *edge =
        edge_in(edges, place_in_thread(context->site, context->mode.thread), context->function);

    edge->is_helper |= context->parent->function->kind == FUNCTION_TCG &&
                       context->function->kind != FUNCTION_TCG &&
                       !entry_is_for_guest(context->entry);
    edge->calls += context->calls;
    if (!context->recursive) {
        cost_add(edge->cost, inclusive);
    }
}

void edges_retire(const Context *context)
{
    add_context(&retired, context, context->cost);
    for (UInt i = 0; observers[i]; i++) {
        if (observers[i]->retired) {
            observers[i]->retired(context);
        }
    }
}

const XArray *edges_collect(void)
{
    const XArray *contexts = contexts_all();
    ULong *sums = VG_(calloc)("tcgprof.inclusive", array_size(contexts) + 1, cost_bytes());

    clear(&collected);
    for (Word i = 0; i < array_size(retired.list); i++) {
        const Edge *old = list_at(retired.list, i);
        Edge *edge = edge_in(&collected, old->site, old->callee);

        edge->is_helper = old->is_helper;
        edge->calls = old->calls;
        cost_add(edge->cost, old->cost);
    }
    for (Word i = array_size(contexts) - 1; i >= 0; i--) {
        const Context *context = list_at(contexts, i);
        ULong *inclusive = sums + i * event_count();

        if (context->parent) {
            cost_add(inclusive, context->cost);
            cost_add(sums + context->parent->index * event_count(), inclusive);
            add_context(&collected, context, inclusive);
        }
    }
    VG_(free)(sums);
    return collected.list;
}

void edges_zero(void)
{
    clear(&retired);
}
