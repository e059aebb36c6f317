/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/abandon.h"

#include "qemu/tb-index.h"

static Bool zeroed;

void abandon_superblock(Thread *thread)
{
    Context *context = thread->stack->current;
    ULong serial = thread->regs->block;
    const Superblock *block = serial && context ? code_of(context->function)->blocks : NULL;

    thread->regs->block = 0;
    while (block && block->serial != serial) {
        block = block->next;
    }
    if (!block) {
        return;
    }

    Addr fault = VG_(get_IP)(thread->tid) - block->start;

    for (UInt i = 0; fault < block->bytes && i < block->charge_count; i++) {
        const Charge *charge = &block->charges[i];
        Long times = (charge->offset < fault) - (charge->bumped_at <= fault);

        if (times) {
            slots_charge(context, charge->target, charge->event, times * charge->weight);
        }
    }
}

static void take_back(Context *context, Place *place)
{
    if (zeroed) {
        slots_settle(context);
        if (!context->cost[EVENT_GI] ||
            !place_in_thread(place, context->mode.thread)->cost[EVENT_GI]) {
            return;
        }
    }
    slots_charge(context, place, EVENT_GI, -1);
}

void abandon_frame(const Frame *frame, Bool after_signal)
{
    Context *context = context_of(frame->caller.slots);
    Bool is_signal = frame_kind(frame) == FRAME_SIGNAL;

    /* A helper that leaves by itself has raised an exception, such as a system call. That counts.
     */
    if (context->function->kind != FUNCTION_TCG ||
        !(is_signal || after_signal || frame->sp & FRAME_RESTARTS)) {
        return;
    }

    Addr address = frame_address(frame) - !is_signal;
    const Tb *tb = tb_index_known(address);
    UInt count = 0;

    if (!tb) {
        return;
    }

    const InsnStart *rows = is_signal ? tb_rows_starting(tb, address, &count) : NULL;

    if (count == 0) {
        take_back(context, tb_row_at(tb, address)->place);
    }
    /* At a row's first instruction nothing has been counted, but the empty rows before it ran. */
    for (UInt i = 0; i + 1 < count; i++) {
        if (rows[i].place->key.function == context->function) {
            slots_charge(context, rows[i].place, EVENT_GI, 1);
        }
    }
}

void abandon_note_zeroing(void)
{
    zeroed = True;
}
