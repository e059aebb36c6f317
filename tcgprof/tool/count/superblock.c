/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/superblock.h"

#include "base/options.h"
#include "qemu/phase.h"

/* Slots that a discarded superblock has left. */
typedef struct {
    VgHashNode node;
    const FunctionCode *code;
    UInt count;
    XArray *first_slots;
} Spare;

static VgHashTable *blocks;
static VgHashTable *spares;
static ULong removed;

FunctionCode *code_of(Function *function)
{
    if (!function->code) {
        const HChar *name = function->name;
        Bool has_returns = function->kind != FUNCTION_TCG && function->kind != FUNCTION_PLT;

        function->code = VG_(perm_malloc)(sizeof(FunctionCode), vg_alignof(FunctionCode));
        *function->code = (FunctionCode){
            .function = function,
            .used = SLOTS_FIXED,
            .toggles = has_returns && options_watch(WATCH_TOGGLE_COLLECT, name),
            .watched =
                has_returns &&
                (phase_is_translator(function) || options_watch(WATCH_DUMP_BEFORE, name) ||
                 options_watch(WATCH_DUMP_AFTER, name) || options_watch(WATCH_ZERO_BEFORE, name)),
        };
    }
    return function->code;
}

static Word spares_differ(const void *a, const void *b)
{
    const Spare *left = a;
    const Spare *right = b;

    return left->code != right->code || left->count != right->count;
}

static Spare spare_key(const Superblock *block)
{
    return (Spare){
        {NULL, (UWord)block->code + block->slot_count}, block->code, block->slot_count, NULL};
}

static UInt take_slots(const Superblock *block)
{
    Spare key = spare_key(block);
    const Spare *spare = VG_(HT_gen_lookup)(spares, &key, spares_differ);
    Word count = spare ? array_size(spare->first_slots) : 0;
    UInt first = block->code->used;

    if (count > 0) {
        first = *(UInt *)VG_(indexXA)(spare->first_slots, count - 1);
        VG_(dropTailXA)(spare->first_slots, 1);
    } else {
        block->code->used += block->slot_count;
    }
    return first;
}

static void leave_slots(const Superblock *block)
{
    Spare key = spare_key(block);
    Spare *spare = VG_(HT_gen_lookup)(spares, &key, spares_differ);

    if (!spare) {
        spare = VG_(perm_malloc)(sizeof *spare, vg_alignof(Spare));
        *spare = key;
        spare->first_slots = array_new("tcgprof.spare-slots", sizeof block->first_slot);
        VG_(HT_add_node)(spares, spare);
    }
    VG_(addToXA)(spare->first_slots, &block->first_slot);
}

void superblock_add(Superblock *block)
{
    if (!blocks) {
        blocks = VG_(HT_construct)("tcgprof.blocks");
        spares = VG_(HT_construct)("tcgprof.spares");
    }
    block->first_slot = take_slots(block);
    tl_assert(block->code->used <= code_capacity(block->code));
    block->previous = NULL;
    block->next = block->code->blocks;
    if (block->next) {
        block->next->previous = block;
    }
    block->code->blocks = block;
    VG_(HT_add_node)(blocks, block);
}

Superblock *superblock_find(Addr address)
{
    return blocks ? VG_(HT_lookup)(blocks, address) : NULL;
}

void superblock_remove(Superblock *block)
{
    VG_(HT_remove)(blocks, block->node.key);
    *(block->previous ? &block->previous->next : &block->code->blocks) = block->next;
    if (block->next) {
        block->next->previous = block->previous;
    }
    leave_slots(block);
    while (block->sites) {
        CallSite *site = block->sites;

        block->sites = site->next;
        VG_(free)(site);
    }
    VG_(free)(block);
    removed++;
}

ULong superblocks_removed(void)
{
    return removed;
}
