/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/slots.h"

#include "base/arena.h"

STATIC_ASSERT(SLOTS_FIXED % 4 == 0);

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

static void give_back(ULong *slots, UInt size_class)
{
    slots[0] = (UWord)spare[size_class];
    spare[size_class] = slots;
}

ULong *slots_make(Context *context)
{
    FunctionCode *code = code_of(context->function);

    context->slots = take(code);
    context->slots[SLOT_FUNCTION] = code->id;
    context->slots[SLOT_FAMILY] =
        hash_word(hash_word(HASH_START, (UWord)context->parent), (UWord)context->site);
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
    place_in_thread(target, context->mode.thread.file)->cost[event] += amount;
    context->cost[event] += amount;
}

/* Most contexts pay an exit's price at once, and leave it to its places to be paid later. */
static Bool pays_by_price(const Context *context)
{
    return !context->mode.thread.file && context->function->kind != FUNCTION_PLT &&
           !options.cache_sim;
}

static void settle_slot(Context *context, const Owner *owner, ULong *slot)
{
    Charge *charge = owner->charge;
    ULong times = *slot;

    *slot = 0;
    if (charge->kind == CHARGE_COUNTER) {
        slots_charge(context, charge->target, charge->event, (Long)times);
        return;
    }
    /* A direct site's count is also that of its calls. */
    if (charge->width == DIRECT_SITE_SLOTS && slot[SITE_ARC]) {
        context_cached(slot[SITE_ARC])->calls += times;
    }
    if (!pays_by_price(context)) {
        for (const Charge *before = charge - charge->index; before < charge; before++) {
            if (before->kind == CHARGE_PATH) {
                slots_charge(context, before->target, before->event, (Long)times * before->weight);
            }
        }
    } else if (context_counts(context)) {
        charge->unpaid += times;
        for (Event event = 0; event < PRICED_EVENTS; event++) {
            context->cost[event] += times * owner->price[event];
        }
    }
}

/* Pays for this exit, and for the earlier ones of its superblock. */
static void pay_places(Charge *exit)
{
    ULong passes = 0;

    for (Charge *charge = exit + 1; charge-- > exit - exit->index;) {
        if (charge->kind == CHARGE_EXIT) {
            passes += charge->unpaid;
            charge->unpaid = 0;
        } else if (charge->kind == CHARGE_PATH && passes) {
            *(charge->event == EVENT_TALLY ? (ULong *)charge->target
                                           : &((Place *)charge->target)->cost[charge->event]) +=
                passes * charge->weight;
        }
    }
}

void slots_pay_places(const FunctionCode *code)
{
    for (UInt i = code && code->owners ? MIN(code->used, code_capacity(code)) : 0;
         i-- > SLOTS_FIXED;) {
        Charge *charge = code->owners[i].charge;

        if (charge && charge->kind == CHARGE_EXIT && charge->unpaid) {
            pay_places(charge);
        }
    }
}

void slots_settle(Context *context)
{
    ULong *slots = context->slots;
    const FunctionCode *code = context->function->code;

    if (!slots) {
        return;
    }
    context->calls += slots[SLOT_CALLS];
    slots[SLOT_CALLS] = 0;
    /* Most slots of a large function are zero. Every capacity is a multiple of four. */
    for (UInt i = SLOTS_FIXED, end = MIN(code->used, code_capacity(code)); i < end; i += 4) {
        if (!(slots[i] | slots[i + 1] | slots[i + 2] | slots[i + 3])) {
            continue;
        }
        for (UInt j = i; j < i + 4; j++) {
            if (slots[j] && code->owners[j].charge) {
                settle_slot(context, &code->owners[j], &slots[j]);
            }
        }
    }
}

void slots_settle_contexts(void)
{
    Word count = array_size(contexts_all());
    Context **contexts = count ? VG_(indexXA)(contexts_all(), 0) : NULL;

    for (Word i = 0; i < count; i++) {
        const Context *soon = contexts[MIN(i + 4, count - 1)];

        /* Nearly all of this time would go in waiting for memory. */
        __builtin_prefetch(contexts[MIN(i + 12, count - 1)]);
        __builtin_prefetch(soon->slots);
        __builtin_prefetch(soon->function->code);
        slots_settle(contexts[i]);
    }
}

void slots_settle_all(void)
{
    slots_settle_contexts();
    for (Word i = 0; i < array_size(functions_all()); i++) {
        slots_pay_places(((Function *)list_at(functions_all(), i))->code);
    }
}

void slots_clear_superblock(Superblock *block)
{
    const FunctionCode *code = block->code;

    for (Charge *charge = block->charges + block->charge_count; charge-- > block->charges;) {
        for (Context *context = charge->kind == CHARGE_PATH ? NULL : code->with_slots; context;
             context = context->next_with_slots) {
            ULong *slot = &context->slots[charge->at];

            if (*slot) {
                settle_slot(context, &code->owners[charge->at], slot);
            }
            for (UInt i = 1; charge->kind == CHARGE_EXIT && i < charge->width; i++) {
                slot[i] = 0;
            }
        }
    }
    for (Charge *charge = block->charges + block->charge_count; charge-- > block->charges;) {
        if (charge->kind == CHARGE_EXIT && charge->unpaid) {
            pay_places(charge);
        }
    }
}

static void forget_callee(const Context *caller, const ULong *slots)
{
    const FunctionCode *code = caller->function->code;

    for (UInt i = caller->slots && code->owners ? MIN(code->used, code_capacity(code)) : 0;
         i-- > SLOTS_FIXED;) {
        if (caller->slots[i] == (Addr)slots && !code->owners[i].charge) {
            caller->slots[i] = 0;
        }
    }
}

/* Only its parent enters a context, or a PLT stub on the parent's behalf. */
static void forget_at_sites(const Context *context)
{
    const Context *parent = context->parent;

    if (!parent) {
        return;
    }
    forget_callee(parent, context->slots);
    for (const Context *stub = context->function->kind == FUNCTION_TCG ? NULL : parent->first_child;
         stub; stub = stub->next_sibling) {
        if (stub->function->kind == FUNCTION_PLT || stub->function->kind == FUNCTION_RESOLVER) {
            forget_callee(stub, context->slots);
        }
    }
}

void slots_grow(FunctionCode *code)
{
    UInt old_class = code->size_class;
    SizeT old_bytes = code_capacity(code) * sizeof(ULong);
    void *old_owners = code->owners;

    for (const Context *context = code->with_slots; context; context = context->next_with_slots) {
        forget_at_sites(context);
    }
    while (code->used > code_capacity(code)) {
        code->size_class++;
    }
    code->owners = VG_(calloc)("tcgprof.owners", code_capacity(code), sizeof *code->owners);
    if (old_owners) {
        VG_(memcpy)(code->owners, old_owners, old_bytes / sizeof(ULong) * sizeof *code->owners);
        VG_(free)(old_owners);
    }
    for (Context *context = code->with_slots; context; context = context->next_with_slots) {
        ULong *longer = VG_(memcpy)(take(code), context->slots, old_bytes);

        give_back(context->slots, old_class);
        context->slots = longer;
    }
    code_forget_sibling(code);
}

void slots_release_all(void)
{
    for (Word i = 0; i < array_size(functions_all()); i++) {
        FunctionCode *code = ((Function *)list_at(functions_all(), i))->code;

        for (; code && code->with_slots; code->with_slots = code->with_slots->next_with_slots) {
            slots_settle(code->with_slots);
            code->with_slots->slots = NULL;
            code_forget_sibling(code);
        }
    }
    arena_clear(&arena);
    VG_(memset)(spare, 0, sizeof spare);
}

SizeT slots_bytes(void)
{
    return arena.bytes;
}
