/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/reclaim.h"

#include "base/options.h"
#include "count/drain.h"
#include "count/stack.h"
#include "count/thread.h"

/* Most contexts never run again. The allowances grow, so a large program is not held back. */
static SizeT allowed_slot_bytes = 3 << 20;
static Word allowed_contexts;

enum {
    FEWEST_CONTEXTS = 1 << 12,
    USUAL_CONTEXTS = 1 << 17,
    MOST_IDLE_PER_BUSY = 8,
};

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

static void reclaim(Bool sweeps)
{
    stacks_detach(sweeps);
    slots_release_all();
    if (sweeps) {
        threads_pin();
        drain_before_sweep();
        contexts_sweep();
    }
    stacks_attach();
}

void reclaim_tidy(void)
{
    if (!allowed_contexts) {
        allowed_contexts = MAX(FEWEST_CONTEXTS, MIN(USUAL_CONTEXTS, options.max_contexts));
    }
    if (array_size(contexts_all()) > allowed_contexts) {
        reclaim(True);
        allowed_contexts += allowed_contexts / 16 + array_size(contexts_all());
    } else if (slots_bytes() > allowed_slot_bytes) {
        reclaim(False);
        allowed_slot_bytes += allowed_slot_bytes / 4;
    }
}

/* The end of each interval visits every context. */
void reclaim_idle(Word busy_contexts)
{
    if (array_size(contexts_all()) > FEWEST_CONTEXTS / 4 + busy_contexts * MOST_IDLE_PER_BUSY) {
        reclaim(True);
    }
}
