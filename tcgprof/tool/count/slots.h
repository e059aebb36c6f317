/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Contexts' arrays of slots. Settling moves what the slots have counted into the costs of places
 * and contexts, and zeroes them. It can be done at any time, even from within a superblock.
 */
#ifndef TCGPROF_COUNT_SLOTS_H
#define TCGPROF_COUNT_SLOTS_H

#include "count/context.h"

ULong *slots_make(Context *context);

static inline ULong *slots_of(Context *context)
{
    return context->slots ? context->slots : slots_make(context);
}

/* Adds to a place's cost, or to a tally, on behalf of a context. */
void slots_charge(Context *context, void *target, UInt event, Long amount);

/* These two may leave places unpaid until the next two. */
void slots_settle(Context *context);
void slots_settle_contexts(void);
void slots_pay_places(const FunctionCode *code);
void slots_settle_all(void);

/* Settles a superblock in every context, and empties its caches too. */
void slots_clear_superblock(Superblock *block);

/* These two move arrays, so nothing may point to any. The first makes room for all that is used. */
void slots_grow(FunctionCode *code);
void slots_release_all(void);

SizeT slots_bytes(void);

#endif
