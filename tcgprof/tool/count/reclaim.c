/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/reclaim.h"

#include "count/edges.h"
#include "count/stack.h"

/* Most contexts never run again. The allowance grows, so a large program is not held back. */
static SizeT allowed_slot_bytes = 8 << 20;

void reclaim_add_superblock(Superblock *block)
{
    FunctionCode *code = block->code;

    /* Any old array is too short for the new superblock, and must be settled without it. */
    if (code->used + block->slot_count > code_capacity(code)) {
        stacks_detach(False);
        slots_release(code);
        while (code->used + block->slot_count > code_capacity(code)) {
            code->size_class++;
        }
        stacks_attach();
    }
    superblock_add(block);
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
        contexts_sweep(edges_retire);
    } else {
        allowed_slot_bytes += allowed_slot_bytes / 4;
    }
    stacks_attach();
}
