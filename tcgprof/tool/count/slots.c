/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/slots.h"

#include "base/arena.h"

static Arena arena;

/* Released arrays, by their size class. Each holds the next in its first slot. */
static ULong *spare[SIZE_CLASSES];

static ULong *take(const FunctionCode *code)
{
    ULong *slots = spare[code->size_class];
    SizeT bytes = code_capacity(code) * sizeof(ULong);

    if (!slots) {
        return arena_take(&arena, bytes);
    }
    spare[code->size_class] = (ULong *)slots[0];
    return VG_(memset)(slots, 0, bytes);
}

ULong *slots_make(Context *context)
{
    FunctionCode *code = code_of(context->function);

    context->slots = take(code);
    context->slots[SLOT_FUNCTION] = (UWord)context->function;
    context->slots[SLOT_CONTEXT] = (UWord)context;
    context->next_with_slots = code->with_slots;
    code->with_slots = context;
    return context->slots;
}

void slots_charge(Context *context, void *target, UInt event, Long amount)
{
    if (!context_counts(context)) {
        return;
    }
    if (event == EVENT_TALLY) {
        *(ULong *)target += amount;
        return;
    }
    if (context->function->kind == FUNCTION_PLT) {
        target = context->site;
        context = context->parent;
    }
    place_in_thread(target, context->mode.thread)->cost[event] += amount;
    context->cost[event] += amount;
}

static void settle_superblock(Context *context, const Superblock *block)
{
    ULong *slots = context->slots + block->first_slot;
    const Charge *end = block->charges + block->charge_count;
    ULong any = 0;

    for (UInt i = 0; i < block->slot_count; i++) {
        any |= slots[i];
    }
    if (!any) {
        return;
    }
    for (const Charge *charge = block->charges; charge < end; charge++) {
        if (slots[charge->slot]) {
            slots_charge(context, charge->target, charge->event,
                         (Long)slots[charge->slot] * charge->weight);
        }
    }
    for (const Charge *charge = block->charges; charge < end; charge++) {
        slots[charge->slot] = 0;
    }
}

void slots_settle(Context *context)
{
    if (context->slots) {
        for (const Superblock *block = context->function->code->blocks; block;
             block = block->next) {
            settle_superblock(context, block);
        }
    }
}

void slots_settle_all(void)
{
    for (Word i = 0; i < array_size(contexts_all()); i++) {
        slots_settle(list_at(contexts_all(), i));
    }
}

void slots_clear_superblock(const Superblock *block)
{
    for (Context *context = block->code->with_slots; context; context = context->next_with_slots) {
        settle_superblock(context, block);
        VG_(memset)(context->slots + block->first_slot, 0, block->slot_count * sizeof(ULong));
    }
}

void slots_release(FunctionCode *code)
{
    for (Context *context = code->with_slots; context; context = context->next_with_slots) {
        slots_settle(context);
        context->slots[0] = (UWord)spare[code->size_class];
        spare[code->size_class] = context->slots;
        context->slots = NULL;
    }
    code->with_slots = NULL;
}

void slots_release_all(void)
{
    for (Word i = 0; i < array_size(functions_all()); i++) {
        const Function *function = list_at(functions_all(), i);

        if (function->code) {
            slots_release(function->code);
        }
    }
    arena_clear(&arena);
    VG_(memset)(spare, 0, sizeof spare);
}

SizeT slots_bytes(void)
{
    return arena.bytes;
}
