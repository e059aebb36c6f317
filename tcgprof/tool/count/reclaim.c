/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/reclaim.h"

#include "count/edges.h"
#include "count/shared-tree.h"
#include "count/stack.h"

/* Most contexts never run again. The allowance grows, so a large program is not held back. */
static SizeT allowed_slot_bytes = 3 << 20;

void reclaim_add_superblock(Superblock *block)
{
    FunctionCode *code = block->code;

    if (code->used > code_capacity(code) || !code->owners) {
        stacks_detach(False);
        slots_grow(code);
        stacks_attach();
    }
    superblock_add(block);
}

void reclaim_slots(void)
{
    stacks_detach(False);
    slots_release_all();
    stacks_attach();
}

void reclaim_tidy(void)
{
    Bool sweeps = contexts_need_sweep();

    if (!sweeps && slots_bytes() <= allowed_slot_bytes) {
        return;
    }
    stacks_detach(sweeps);
    slots_release_all();
    if (sweeps) {
        shared_trees_pin();
        contexts_sweep(edges_retire);
    } else {
        allowed_slot_bytes += allowed_slot_bytes / 4;
    }
    stacks_attach();
}
