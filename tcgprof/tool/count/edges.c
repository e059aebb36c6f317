/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/edges.h"

#include "base/table.h"

static Word edges_differ(const void *a, const void *b)
{
    const Edge *left = a;
    const Edge *right = b;

    return left->site != right->site || left->callee != right->callee;
}

static Table edges = {.differ = edges_differ};

static Edge *edge_for(Place *site, Function *callee)
{
    Edge wanted = {{NULL, hash_word((UWord)site, (UWord)callee * 31)}, site, callee, False, 0};

    return table_intern(&edges, &wanted, sizeof wanted, cost_bytes());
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
    return edges.all;
}

void edges_zero(void)
{
    table_clear(&edges);
}
