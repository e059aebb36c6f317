/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the counters of translated code stand for.
 *
 * A superblock is a stretch of one function's instructions, with one way in and several exits. Each
 * calling context has an array of slots, laid out by its function, and every superblock of that
 * function owns some. An exit's slot counts how often control left that way. The superblock's
 * charges say what leaving costs, and where. Nothing is multiplied out until a superblock is
 * discarded or a profile is written.
 *
 * Its engine owns a superblock's memory.
 */
#ifndef TCGPROF_COUNT_SUPERBLOCK_H
#define TCGPROF_COUNT_SUPERBLOCK_H

#include "symbols/place.h"

/* Every array starts with these. */
enum {
    SLOT_FUNCTION, /* the id of its FunctionCode */
    SLOT_CONTEXT,
    SLOT_FAMILY, /* equal in contexts that differ only in their function */
    SLOT_CALLS,  /* those that are not yet in the context, nor in a direct site's count */
    SLOTS_FIXED
};

/*
 * An exit into another function has a cache after its count. Only an indirect one has the last two.
 */
enum {
    SITE_ARC = 1,      /* as its distance from context_none */
    SITE_CALLEE_SLOTS, /* the arc's, to spare an engine a load; or 0 */
    SITE_TARGET,       /* negated */
    SITE_CODE,         /* for the engine's own use */
    DIRECT_SITE_SLOTS = SITE_TARGET,
    INDIRECT_SITE_SLOTS = SITE_CODE + 1,
};

/* In place of an event: the target is a plain number, and not a Place. */
#define EVENT_TALLY EVENT_KINDS

typedef enum {
    CHARGE_PATH,    /* is paid whenever control leaves by an exit later in the list */
    CHARGE_EXIT,    /* stands for that exit */
    CHARGE_COUNTER, /* has a slot of its own, which the engine adds to as things happen */
} ChargeKind;

typedef struct {
    union {
        void *target;
        ULong
            unpaid; /* for an exit: how often it was taken, that places have not been charged for */
    };
    UInt at; /* the slot; or on the path, the number of the instruction */
    UChar kind;
    UChar width; /* how many slots from `at` on it owns */
    union {
        struct {
            UChar event;
            Char weight; /* for Ir, this many instructions from `at` on */
        };
        UShort index; /* of an exit, among its superblock's charges */
    };
} Charge;

/* The events that an exit's price has. */
#define PRICED_EVENTS (EVENT_GI + 1)

/* What a slot is for. */
typedef struct {
    Charge *charge; /* the exit or counter that it counts; NULL for a cache, or if it is spare */
    union {
        UShort price[PRICED_EVENTS]; /* of an exit: the sum of the charges before it */
        UInt next_spare;
    };
} Owner;

typedef enum {
    ENTRY_CALL,
    ENTRY_POINTER_CALL,
    ENTRY_JUMP,
    ENTRY_FOR_GUEST, /* the main loop translates, or makes a system call, for a guest function */
    ENTRY_FOR_GUEST_TOGGLED, /* the same, where the main loop collects and the guest not, or the
                                reverse */
} Entry;

static inline Bool entry_is_for_guest(Entry entry)
{
    return entry == ENTRY_FOR_GUEST || entry == ENTRY_FOR_GUEST_TOGGLED;
}

typedef struct {
    struct FunctionCode *code;
    Addr start;
    UInt insn_count;
    UInt charge_count;
    Charge charges[]; /* and then a byte for each instruction: the distance to the next */
} Superblock;

/* A function's translated code. */
typedef struct FunctionCode {
    Function *function;
    Owner *owners;
    struct Context *with_slots; /* a list; each has code_capacity() slots */
    ULong *sibling; /* for a guest function, the slots that it last ran with; never NULL */
    const struct LandmarkSite *landmarks; /* the first of those at this function, or NULL */
    UInt id;                              /* from 1 */
    UInt used;
    UInt spare[INDIRECT_SITE_SLOTS + 1]; /* lists of slots that were given back, by width */
    UChar size_class;
    Bool toggles;    /* --toggle-collect names it */
    Bool watched;    /* entering or leaving it does more than count */
    UChar observers; /* a bit for each that watches it */
    UChar recursion_observers;
    Bool translates; /* it is tb_gen_code */
} FunctionCode;

#define SIZE_CLASSES 56

/* 8, 12, 16, 24 and so on. */
static inline UInt code_capacity(const FunctionCode *code)
{
    return (8U + 4 * (code->size_class % 2)) << code->size_class / 2;
}

FunctionCode *code_make(Function *function);

static inline FunctionCode *code_of(Function *function)
{
    return function->code ? function->code : code_make(function);
}

FunctionCode *code_by_id(UInt id);

/* Finds out whether it is watched. That is done when it is made, and can be done again. */
void code_ask_observers(FunctionCode *code);
void code_forget_sibling(FunctionCode *code);

/* The first of `width` slots, which may lie past the code's capacity. */
UInt code_take_slots(FunctionCode *code, UInt width);

/* Its code must have the capacity for its slots. */
void superblock_add(Superblock *block);

/* Its slots must be zero in every context. */
void superblock_remove(const Superblock *block);
ULong superblocks_removed(void);

static inline UChar *superblock_lengths(const Superblock *block)
{
    return (UChar *)(block->charges + block->charge_count);
}

/* The address of an instruction, by its number; or of the end. */
Addr superblock_address(const Superblock *block, UInt index);

#endif
