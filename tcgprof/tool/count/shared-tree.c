/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/shared-tree.h"

#include "count/edges.h"
#include "count/slots.h"

typedef struct {
    ThreadId tid;
    Context *root;
    Context *borrower;
    Bool may_be_in_calls; /* so a context can have run without counting a call */
} SharedTree;

static XArray *trees;

static void merge(SharedTree *tree)
{
    const XArray *members = context_members(tree->root);
    Context *const *all = VG_(indexXA)(members, 0);
    Word count = array_size(members);

    /* Parents come first, and settling one tells which of its children were called. */
    for (Word i = 0; i < count; i++) {
        if (i == 0 || all[i]->calls || tree->may_be_in_calls) {
            slots_settle(all[i]);
        }
    }
    /* Only now are costs whole, since a PLT stub's is settled into its parent. */
    for (Word i = 0; i < count; i++) {
        if (i == 0 || all[i]->calls || tree->may_be_in_calls) {
            context_sums(all[i])->calls += all[i]->calls;
            cost_add(context_sums(all[i])->cost, all[i]->cost);
        }
    }
    for (Word i = count - 1; i > 0; i--) {
        if (all[i]->calls || tree->may_be_in_calls) {
            edges_retire(all[i]);
            cost_add(all[i]->parent->cost, all[i]->cost);
            cost_zero(all[i]->cost);
            all[i]->calls = 0;
        }
    }
    cost_add(tree->borrower->cost, tree->root->cost);
    cost_zero(tree->root->cost);
    tree->may_be_in_calls = False;
}

static SharedTree *tree_for(ThreadId tid, Context *arc)
{
    for (Word i = 0; i < array_size(trees); i++) {
        SharedTree *tree = list_at(trees, i);

        if (tree->tid == tid && VG_(memcmp)(&tree->root->mode, &arc->mode, sizeof arc->mode) == 0) {
            return tree;
        }
    }

    SharedTree *tree = VG_(perm_malloc)(sizeof *tree, vg_alignof(SharedTree));

    *tree = (SharedTree){tid, context_new_shared(arc), arc, False};
    list_add(&trees, tree);
    return tree;
}

Context *shared_tree_borrow(ThreadId tid, Context *arc, Bool has_begun)
{
    SharedTree *tree = tree_for(tid, arc);

    if (tree->borrower != arc) {
        merge(tree);
        tree->borrower = arc;
        tree->root->parent = arc->parent;
    }
    context_sums(tree->root)->calls += !has_begun;
    tree->may_be_in_calls |= has_begun;
    return tree->root;
}

void shared_trees_settle_all(void)
{
    slots_settle_all();
    for (Word i = 0; i < array_size(trees); i++) {
        SharedTree *tree = list_at(trees, i);

        merge(tree);
        tree->may_be_in_calls = True;
    }
}

void shared_trees_pin(void)
{
    for (Word i = 0; i < array_size(trees); i++) {
        ((SharedTree *)list_at(trees, i))->borrower->pinned = True;
    }
}
