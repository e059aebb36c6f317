/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/edges.h"

#include "base/arena.h"

static Arena arena;
static VgHashTable *table;
static XArray *edges;

static Word edges_differ(const void *a, const void *b)
{
    const Edge *left = a;
    const Edge *right = b;

    return left->site != right->site || left->callee != right->callee;
}

static Edge *edge_for(Place *site, Function *callee)
{
    Edge wanted = {{NULL, hash_word((UWord)site, (UWord)callee * 31)}, site, callee, False, 0};

    table = table ? table : VG_(HT_construct)("tcgprof.edges");

    Edge *edge = VG_(HT_gen_lookup)(table, &wanted, edges_differ);
    if (!edge) {
        edge = arena_take(&arena, sizeof *edge + cost_bytes());
        *edge = wanted;
        VG_(HT_add_node)(table, edge);
        list_add(&edges, edge);
    }
    return edge;
}

void edges_add(const Context *context)
{
    if (context->function->kind == FUNCTION_PLT) {
        return;
    }
    Edge *edge =
        edge_for(place_in_thread(context->site, context->mode.thread.file), context->function);

    edge->is_helper |= context->parent->function->kind == FUNCTION_TCG &&
                       context->function->kind != FUNCTION_TCG &&
                       !entry_is_for_guest(context->entry);
    edge->calls += context->calls;
    if (!context->recursive) {
        cost_add(edge->cost, context->cost);
    }
}

const XArray *edges_all(void)
{
    return edges;
}

void edges_zero(void)
{
    table_forget(&table);
    array_free(edges);
    arena_clear(&arena);
    edges = NULL;
}
