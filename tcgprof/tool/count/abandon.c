/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/abandon.h"

#include "count/progress.h"
#include "qemu/program.h"
#include "qemu/tb-index.h"

static Bool zeroed;

void abandon_superblock(Context *context, const Superblock *block, Addr fault)
{
    Event paces = program.mode == QEMU_NONE ? EVENT_IR : EVENT_GI;
    UInt done = 0;

    for (Addr address = block->start; address != fault; done++) {
        if (done + 1 >= block->insn_count) {
            return;
        }
        address += superblock_lengths(block)[done];
    }
    for (UInt i = 0; i < block->charge_count; i++) {
        const Charge *charge = &block->charges[i];

        if (charge->kind == CHARGE_PATH && charge->at < done) {
            Long amount = MIN(charge->weight, (Int)(done - charge->at));

            slots_charge(context, charge->target, charge->event, amount);
            thread_regs.progress += count_keeps_progress() && charge->event == paces ? amount : 0;
        }
    }
    thread_regs.steps += done;
}

static void take_back(Context *context, Place *place)
{
    if (zeroed) {
        slots_settle(context);
        slots_pay_places(context->function->code);
        if (!(context->cost[EVENT_GI] || context->had_gi) ||
            !place_in_thread(place, context->mode.thread.file)->cost[EVENT_GI]) {
            return;
        }
    }
    slots_charge(context, place, EVENT_GI, -1);
}

void abandon_frame(const Frame *frame, Bool after_signal)
{
    Context *context = context_of(frame->caller.slots);
    Bool is_signal = frame_kind(frame) == FRAME_SIGNAL;
    Addr address = frame_address(frame) - !is_signal;
    const Tb *tb = context->function->kind == FUNCTION_TCG ? tb_index_known(address) : NULL;

    /*
     * A helper that leaves by itself has raised an exception, such as a system call. That counts.
     */
    if (!tb || !(is_signal || after_signal || frame->sp & FRAME_RESTARTS ||
                 tb_in_slow_path(tb, address))) {
        return;
    }

    const InsnStart *row = tb_row_at(tb, address);
    const InsnStart *first = is_signal ? tb_first_starting(tb, row, address) : row + 1;

    if (first > row) {
        take_back(context, row->place);
    }
    /* At a row's first instruction nothing has been counted, but the empty rows before it ran. */
    for (; first < row; first++) {
        if (first->place->key.function == context->function) {
            slots_charge(context, first->place, EVENT_GI, 1);
        }
    }
}

void abandon_note_zeroing(void)
{
    zeroed = True;
}
