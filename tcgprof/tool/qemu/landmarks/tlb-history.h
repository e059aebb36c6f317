/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the soft TLBs held lately, and the flushes since, to say why a page must be walked again.
 *
 * It is an estimate. Only the latest fills and flushes are remembered, and a page that a flush
 * covers may have been pushed out before it.
 */
#ifndef TCGPROF_QEMU_LANDMARKS_TLB_HISTORY_H
#define TCGPROF_QEMU_LANDMARKS_TLB_HISTORY_H

#include "base/range.h"
#include "symbols/place.h"

/* A page in one TLB. */
typedef struct {
    Addr cpu;
    ULong address;
    UInt mmu_index;
    UInt guest_process;
} TlbPage;

typedef struct {
    Addr cpu;
    Range addresses;
    UInt mmu_indexes; /* a bit for each */
    const HChar *label;
    Function *guest;
} TlbFlush;

void tlb_history_filled(TlbPage page, Bool is_small);

/* The result can be changed until the next flush. */
TlbFlush *tlb_history_flushed(TlbFlush flush);

/* The first flush that has covered the page since it was filled, or NULL. */
const TlbFlush *tlb_history_thrown_out(TlbPage page);

/* Whether its last entry was for less than a page, which QEMU makes good for one access only. */
Bool tlb_history_is_small(TlbPage page);

#endif
