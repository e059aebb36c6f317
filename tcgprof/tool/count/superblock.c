/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/superblock.h"

#include "base/options.h"
#include "count/observer.h"
#include "qemu/phase.h"

static XArray *codes;
static ULong removed;

static Bool has_returns(const Function *function)
{
    return function->kind != FUNCTION_TCG && function->kind != FUNCTION_PLT;
}

void code_ask_observers(FunctionCode *code)
{
    const Function *function = code->function;
    const HChar *name = function->name;

    for (UInt i = 0; observers[i] && function->kind == FUNCTION_HOST; i++) {
        if (observers[i]->watches && observers[i]->watches(function)) {
            code->observers |= 1 << i;
            code->recursion_observers |= observers[i]->sees_recursion << i;
        }
    }
    code->watched = code->observers || code->translates ||
                    (has_returns(function) && (options_watch(WATCH_DUMP_BEFORE, name) ||
                                               options_watch(WATCH_DUMP_AFTER, name) ||
                                               options_watch(WATCH_ZERO_BEFORE, name)));
}

FunctionCode *code_make(Function *function)
{
    function->code = VG_(perm_malloc)(sizeof(FunctionCode), vg_alignof(FunctionCode));
    *function->code = (FunctionCode){
        .function = function,
        .id = array_size(codes) + 1,
        .used = SLOTS_FIXED,
        .toggles =
            (has_returns(function) || (function->kind == FUNCTION_TCG && options.guest_stacks)) &&
            options_watch(WATCH_TOGGLE_COLLECT, function->name),
        .translates = has_returns(function) && phase_is_translator(function),
    };
    code_ask_observers(function->code);
    code_forget_sibling(function->code);
    list_add(&codes, function->code);
    return function->code;
}

FunctionCode *code_by_id(UInt id)
{
    return list_at(codes, id - 1);
}

void code_forget_sibling(FunctionCode *code)
{
    static ULong no_family[SLOTS_FIXED];

    code->sibling = no_family;
}

UInt code_take_slots(FunctionCode *code, UInt width)
{
    UInt first = code->spare[width];

    if (first) {
        code->spare[width] = code->owners[first].next_spare;
        return first;
    }
    code->used += width;
    return code->used - width;
}

void superblock_add(Superblock *block)
{
    FunctionCode *code = block->code;

    Owner owner = {0};

    tl_assert(code->used <= code_capacity(code) && block->charge_count <= 0xffff);
    for (UInt i = 0; i < block->charge_count; i++) {
        Charge *charge = owner.charge = &block->charges[i];

        if (charge->kind != CHARGE_PATH) {
            code->owners[charge->at] = owner;
        } else if (charge->event < PRICED_EVENTS) {
            owner.price[charge->event] += charge->weight;
        }
    }
}

void superblock_remove(const Superblock *block)
{
    FunctionCode *code = block->code;

    for (UInt i = 0; i < block->charge_count; i++) {
        const Charge *charge = &block->charges[i];

        /* A later site may have a cache where this had a count. */
        for (UInt j = 0; j < charge->width; j++) {
            code->owners[charge->at + j].charge = NULL;
        }
        if (charge->width) {
            code->owners[charge->at].next_spare = code->spare[charge->width];
            code->spare[charge->width] = charge->at;
        }
    }
    removed++;
}

ULong superblocks_removed(void)
{
    return removed;
}

Addr superblock_address(const Superblock *block, UInt index)
{
    Addr address = block->start;

    while (index-- > 0) {
        address += superblock_lengths(block)[index];
    }
    return address;
}
