/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/landmarks/tlb-history.h"

enum {
    FILLS = 1 << 16,
    FLUSHES = 256,
    PAGE_BITS = 12,
    SMALLEST_PAGE_BITS = 10,
};

typedef struct {
    ULong tag;
    ULong flushes_before;
} Fill;

static Fill fills[FILLS];
static TlbFlush flushes[FLUSHES];
static ULong flush_count;
static Bool has_small;

/* The upper half of the addresses is the kernel's, in every process. */
static ULong tag_of(TlbPage page, UInt bits)
{
    UInt process = (Long)page.address < 0 ? 0 : page.guest_process;

    return hash_word(hash_word(hash_word(bits, page.cpu), page.address >> bits),
                     (ULong)process << 8 | page.mmu_index);
}

static Fill *fill_of(ULong tag)
{
    return &fills[tag % FILLS];
}

void tlb_history_filled(TlbPage page, Bool is_small)
{
    ULong tag = tag_of(page, PAGE_BITS);

    *fill_of(tag) = (Fill){tag, flush_count};
    has_small |= is_small;
    tag = has_small ? tag_of(page, SMALLEST_PAGE_BITS) : 0;
    if (is_small || (has_small && fill_of(tag)->tag == tag)) {
        fill_of(tag)->tag = is_small ? tag : 0;
    }
}

TlbFlush *tlb_history_flushed(TlbFlush flush)
{
    TlbFlush *kept = &flushes[flush_count++ % FLUSHES];

    *kept = flush;
    return kept;
}

const TlbFlush *tlb_history_thrown_out(TlbPage page)
{
    ULong tag = tag_of(page, PAGE_BITS);
    const Fill *fill = fill_of(tag);

    if (fill->tag != tag || flush_count - fill->flushes_before > FLUSHES) {
        return NULL;
    }
    for (ULong i = fill->flushes_before; i < flush_count; i++) {
        const TlbFlush *flush = &flushes[i % FLUSHES];

        if (flush->cpu == page.cpu && flush->mmu_indexes >> page.mmu_index & 1 &&
            range_holds(flush->addresses, page.address)) {
            return flush;
        }
    }
    return NULL;
}

Bool tlb_history_is_small(TlbPage page)
{
    ULong tag = has_small ? tag_of(page, SMALLEST_PAGE_BITS) : 0;

    return has_small && fill_of(tag)->tag == tag;
}
