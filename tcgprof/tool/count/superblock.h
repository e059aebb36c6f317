/*
 * What the counters of translated code stand for.
 *
 * Each calling context has an array of slots, laid out by its function. Every block of that
 * function owns some of them. A slot counts how often one straight run of instructions ran; the
 * block's charges say what each such run costs, and where. Nothing is multiplied out until a block
 * is discarded or a profile is written.
 */
#ifndef TCGPROF_COUNT_BLOCK_H
#define TCGPROF_COUNT_BLOCK_H

#include "base/place.h"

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
    UShort slot;      /* from the block's first */
    UShort offset;    /* of the instruction, in the block */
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
typedef struct Site {
    struct Site *next;
    Place *place;
    UInt slot;
    Entry entry;
    Bool is_direct;
    Bool is_inline; /* generated code tries the cache, and counts a hit */
} Site;

typedef struct Block {
    VgHashNode node; /* keyed by address */
    struct Code *code;
    struct Block *next;
    struct Block *previous;
    Site *sites;
    Addr start;
    UInt serial;
    UInt first_slot;
    UInt stale_jumps; /* how often its chain jump was not as it was translated */
    UShort bytes;
    UShort slot_count;
    UInt charge_count;
    Charge charges[];
} Block;

/* A function's translated code. */
typedef struct Code {
    Function *function;
    Block *blocks;
    struct Context *with_slots; /* a list; each has code_capacity() slots */
    struct Context *sibling;    /* for a guest function, its latest context */
    UInt used;
    UChar size_class;
    Bool toggles; /* --toggle-collect names it */
    Bool watched; /* entering or leaving it does more than count */
    Bool metered; /* it has run on behalf of tb_gen_code */
} Code;

#define SIZE_CLASSES 56

/* 4, 6, 8, 12, 16, 24 and so on. */
static inline UInt code_capacity(const Code *code)
{
    return (4U + 2 * (code->size_class % 2)) << code->size_class / 2;
}

Code *code_of(Function *function);

/* Gives the block its slots. Its code must have the capacity for them. */
void block_add(Block *block);
Block *block_find(Addr address);

/* Frees the block. Its slots must be zero in every context. */
void block_remove(Block *block);
ULong blocks_removed(void);

#endif
