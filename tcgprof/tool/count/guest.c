/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/guest.h"

#include "base/options.h"
#include "count/guest-stack.h"
#include "count/running.h"
#include "qemu/buffer.h"

static Context *sibling(Function *function)
{
    const Context *current = context_of(thread_regs.slots);

    return context_led_to(context_arc(current->parent, current->site, function, current->entry));
}

Bool guest_is_prologue(const FunctionCode *code)
{
    static const Function *prologue;

    prologue = prologue ? prologue : buffer_prologue_function();
    return code->function == prologue;
}

static void follow_stack(FunctionCode *code, const Tb *tb, Addr address)
{
    GuestArrival arrival = {code->function, 0, tb && tb_row_at(tb, address)->enters, STUB_NOT};

    thread_load();
    if (guest_is_prologue(code)) {
        guest_stack_leave(thread_running);
    } else {
        guest_stack_arrive(thread_running,
                           tb && tb->code.start == address ? &tb->arrival : &arrival);
    }
    thread_store();
}

void guest_function_runs(FunctionCode *code, const Tb *tb, Addr address)
{
    if (thread_regs.slots[SLOT_FUNCTION] == code->id &&
        !(thread_regs.guest_transfer > 0 && tb && tb->code.start == address)) {
        return;
    }
    if (guest_is_prologue(code)) {
        thread_regs.last_guest = thread_regs.slots[SLOT_FUNCTION];
    }
    if (options.guest_stacks) {
        follow_stack(code, tb, address);
        return;
    }
    if (thread_regs.slots[SLOT_FAMILY] != code->sibling[SLOT_FAMILY]) {
        thread_load();
        thread_running->stack->current = sibling(code->function);
        thread_store();
        code->sibling = thread_regs.slots;
    }
    thread_regs.slots = code->sibling;
    thread_regs.slots[SLOT_CALLS]++;
}

void guest_insn_passed(Place *place)
{
    slots_charge(sibling(place->key.function), place, EVENT_GI, 1);
}
