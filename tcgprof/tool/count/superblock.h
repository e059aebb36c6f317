/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the counters of translated code stand for.
 *
 * Each calling context has an array of slots, laid out by its function. Every superblock of that
 * function owns some of them. A slot counts how often one straight run of instructions ran; the
 * block's charges say what each such run costs, and where. Nothing is multiplied out until a
 * superblock is discarded or a profile is written.
 */
#ifndef TCGPROF_COUNT_SUPERBLOCK_H
#define TCGPROF_COUNT_SUPERBLOCK_H

#include "symbols/place.h"

/* Every array starts with these. */
enum {
    SLOT_FUNCTION,
    SLOT_CONTEXT,
    SLOTS_FIXED
};

/* In place of an event: the target is a plain number, and not a Place. */
#define EVENT_TALLY EVENT_KINDS

/* For a slot that is added to as things happen, and so is never ahead or behind. */
#define OFFSET_NONE 0xffff

typedef struct {
    void *target;
    UShort slot;      /* from the superblock's first */
    UShort offset;    /* of the instruction, in the superblock */
    UShort bumped_at; /* the slot has been added to once this offset is reached */
    UChar event;
    Char weight;
} Charge;

typedef enum {
    ENTRY_CALL,
    ENTRY_POINTER_CALL,
    ENTRY_JUMP
} Entry;

/* A way out of the function. Its slot caches the context it leads to; the next, for which target.
 */
typedef struct CallSite {
    struct CallSite *next;
    Place *place;
    UInt slot;
    Entry entry;
    Bool is_direct;
    Bool is_inline; /* instrumented code tries the cache, and counts a hit */
} CallSite;

typedef struct Superblock {
    VgHashNode node; /* keyed by address */
    struct FunctionCode *code;
    struct Superblock *next;
    struct Superblock *previous;
    CallSite *sites;
    Addr start;
    UInt serial;
    UInt first_slot;
    UInt stale_jumps; /* how often its goto_tb was not as it was translated */
    UShort bytes;
    UShort slot_count;
    UInt charge_count;
    Charge charges[];
} Superblock;

/* A function's translated code. */
typedef struct FunctionCode {
    Function *function;
    Superblock *blocks;
    struct Context *with_slots; /* a list; each has code_capacity() slots */
    struct Context *sibling;    /* for a guest function, its latest context */
    ULong translated_tbs;       /* for a guest function, with the Ir that they took */
    ULong translation_cost;
    UInt used;
    UChar size_class;
    Bool toggles; /* --toggle-collect names it */
    Bool watched; /* entering or leaving it does more than count */
    Bool metered; /* it has run on behalf of tb_gen_code */
} FunctionCode;

#define SIZE_CLASSES 56

/* 4, 6, 8, 12, 16, 24 and so on. */
static inline UInt code_capacity(const FunctionCode *code)
{
    return (4U + 2 * (code->size_class % 2)) << code->size_class / 2;
}

FunctionCode *code_of(Function *function);

/* Gives the superblock its slots. Its code must have the capacity for them. */
void superblock_add(Superblock *block);
Superblock *superblock_find(Addr address);

/* Frees the superblock. Its slots must be zero in every context. */
void superblock_remove(Superblock *block);
ULong superblocks_removed(void);

#endif
