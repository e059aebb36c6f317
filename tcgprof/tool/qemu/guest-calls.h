/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For --guest-stacks=yes: which of the guest's instructions are calls and returns, and what kind of
 * place control arrives at. Nothing here is ever freed.
 */
#ifndef TCGPROF_QEMU_GUEST_CALLS_H
#define TCGPROF_QEMU_GUEST_CALLS_H

#include "qemu/guest.h"

typedef enum {
    GUEST_PLAIN,
    GUEST_CALL,
    GUEST_RETURN,
    GUEST_UNKNOWN, /* it ends a TB whose bytes cannot be read, or whose target has no patterns */
} GuestTransferKind;

typedef struct {
    VgHashNode node; /* keyed by its address */
    Place *place;
    GuestTransferKind kind;
    Int id;
    UChar bytes;
    UChar delay_slot_bytes;
} GuestTransfer;

/* Whether code only passes a call on: a PLT entry, or the resolver behind one. */
typedef enum {
    STUB_NOT,
    STUB_SURELY,
    STUB_IF_AFTER_ONE, /* it is a function of the loader's, and has no symbol */
} GuestStub;

typedef struct {
    Function *function;
    ULong pc;
    Bool is_entry;
    GuestStub stub;
} GuestArrival;

/*
 * The id of the instruction at `pc`, which is the TB's last but `from_end`. It is zero for a plain
 * one, and negative for an unknown one. `base` is as for guest_locate().
 */
Int guest_transfer_id(ULong pc, UInt bytes, UInt from_end, Bool is_thumb, Addr base, Place *place);
const GuestTransfer *guest_transfer(Int id);

static inline Bool guest_transfer_is_return(Int id)
{
    return id & 1;
}

GuestArrival guest_arrival(const GuestPlace *place, ULong pc, Addr base);

#endif
