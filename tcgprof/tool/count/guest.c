/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/guest.h"

static Context *sibling(Function *function)
{
    const Context *current = context_of(thread_regs.slots);

    return context_led_to(context_arc(current->parent, current->site, function, current->entry));
}

void guest_function_runs(FunctionCode *code)
{
    if (thread_regs.slots[SLOT_FUNCTION] == code->id) {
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
