/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Functions, and the places in them that cost is charged to.
 *
 * Both are interned by their names and never freed, so costs outlive the code they came from.
 */
#ifndef TCGPROF_SYMBOLS_PLACE_H
#define TCGPROF_SYMBOLS_PLACE_H

#include "base/options.h"
#include "base/support.h"

typedef enum {
    EVENT_IR,
    EVENT_BC,
    EVENT_BI,
    EVENT_GI,
    EVENT_BCM,
    EVENT_BIM,
    EVENT_DR,
    EVENT_DW,
    EVENT_I1MR,
    EVENT_D1MR,
    EVENT_D1MW,
    EVENT_ILMR,
    EVENT_DLMR,
    EVENT_DLMW,
    EVENT_KINDS
} Event;

const HChar *event_name(Event event);
const HChar *event_description(Event event);

/* How many of the events a cost holds, given the options. */
static inline UInt event_count(void)
{
    return options.cache_sim ? EVENT_KINDS : options.branch_sim ? EVENT_BIM + 1 : EVENT_GI + 1;
}

static inline SizeT cost_bytes(void)
{
    return event_count() * sizeof(ULong);
}

static inline void cost_add(ULong *sum, const ULong *cost)
{
    for (UInt event = event_count(); event-- > 0;) {
        sum[event] += cost[event];
    }
}

static inline void cost_zero(ULong *cost)
{
    for (UInt event = event_count(); event-- > 0;) {
        cost[event] = 0;
    }
}

static inline Bool cost_is_zero(const ULong *cost)
{
    ULong any = 0;

    for (UInt event = event_count(); event-- > 0;) {
        any |= cost[event];
    }
    return !any;
}

typedef enum {
    FUNCTION_HOST,
    FUNCTION_ROOT,
    FUNCTION_PLT,       /* its cost is its caller's, and it has no row */
    FUNCTION_RESOLVER,  /* binds a PLT entry, and jumps on as the PLT would have */
    FUNCTION_GENERATED, /* in [jit], and not known to be QEMU's */
    FUNCTION_TCG,       /* in [jit], and QEMU's: these are siblings */
} FunctionKind;

typedef struct Function {
    VgHashNode node;
    const HChar *object;
    const HChar *file;
    const HChar *name;
    FunctionKind kind;
    UInt line;     /* of its first instruction */
    ULong address; /* link-time */

    struct FunctionCode *code; /* count/superblock.h */
    UInt output_id;            /* output/writer.h */
} Function;

/* Without --dump-instr=yes, `bytes`, `address`, `part` and `mode` are zero. */
typedef struct {
    Function *function;
    const HChar *file;
    const HChar *inlined; /* the innermost inlined function, or NULL */
    const HChar *bytes;   /* of a guest instruction, with its mode; or NULL */
    ULong address;
    UInt line;
    UInt thread; /* with --separate-threads=yes, from 1; else 0 */
    UChar part;  /* these two tell apart the code that a JIT made from one address */
    UChar mode;
} PlaceKey;

typedef struct {
    VgHashNode node;
    PlaceKey key;
    ULong cost[];
} Place;

/* The names must be interned. */
Function *function_intern(FunctionKind kind, const HChar *object, const HChar *file,
                          const HChar *name);
Function *function_root(void);
#define JIT_OBJECT "[jit]"
Function *function_in_jit(FunctionKind kind, const HChar *file, const HChar *name);
Int function_order(const Function *a, const Function *b);

static inline Bool function_is_jit(const Function *function)
{
    return function->kind >= FUNCTION_GENERATED;
}

Place *place_intern(const PlaceKey *key);

/* The one place of a function that has no source lines. */
Place *place_of_function(Function *function);
Place *place_in_other_thread(const Place *place, UInt thread);

static inline Place *place_in_thread(Place *place, UInt thread)
{
    return place->key.thread == thread ? place : place_in_other_thread(place, thread);
}

const XArray *functions_all(void);
const XArray *places_all(void);

#endif
