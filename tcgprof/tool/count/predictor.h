/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Callgrind's model of a branch predictor, for --branch-sim=yes. Engines run it inline. */
#ifndef TCGPROF_COUNT_PREDICTOR_H
#define TCGPROF_COUNT_PREDICTOR_H

#include "base/support.h"

enum {
    HISTORY_BITS = 7,
    ADDRESS_BITS = 7,
    TARGET_SLOTS = 512,
};

typedef struct {
    /* Two-bit saturating counters, each stored doubled, so that adding the outcome gives an index.
     */
    UChar counters[1 << (HISTORY_BITS + ADDRESS_BITS)];
    UChar next_counter[8];
    ULong is_miss[8];
    Addr last_targets[TARGET_SLOTS];
} Predictor;

extern Predictor predictor;

#endif
