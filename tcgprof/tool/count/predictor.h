/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's model of a branch predictor, for --branch-sim=yes. Engines run it inline. */
#ifndef TCGPROF_COUNT_PREDICTOR_H
#define TCGPROF_COUNT_PREDICTOR_H

#include "base/support.h"

enum {
    ADDRESS_BITS = 7,
    TARGET_SLOTS = 512,
};

/* One serves all threads. */
typedef struct {
    /* The last seven outcomes, doubled, so that a byte's overflow drops the oldest. */
    ULong history;
    /* By whether the branch was taken, and by its two-bit saturating counter. */
    ULong is_miss[2][4];
    UChar next_counter[2][4];
    Addr last_targets[TARGET_SLOTS];
    UChar counters[1 << ADDRESS_BITS << 7];
} Predictor;

extern Predictor predictor;

/* The counters for a branch at this address, by `history`. Two addresses' are interleaved. */
static inline UChar *predictor_counters(Addr address)
{
    return predictor.counters + (address % (1 << ADDRESS_BITS) / 2 << 8) + address % 2;
}

static inline Addr *predictor_last_target(Addr address)
{
    return &predictor.last_targets[address % TARGET_SLOTS];
}

#endif
