/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Callgrind's model of a branch predictor, for --branch-sim=yes. Engines run it inline.
 *
 * That model expects an indirect branch to go where it last went. With --branch-sim=history, it is
 * expected to go where it last went after the same four indirect branches.
 */
#ifndef TCGPROF_COUNT_PREDICTOR_H
#define TCGPROF_COUNT_PREDICTOR_H

#include "base/support.h"
#include "host/host.h"

enum {
    ADDRESS_BITS = 7,
    TARGET_SLOTS = 512,
    PATH_SLOTS = 1 << 16,
    PATH_SHIFT = 4,
};

/* One serves all threads. */
typedef struct {
    /* The last seven outcomes, doubled, so that a byte's overflow drops the oldest. */
    ULong history;
    /* Each indirect branch shifts it by PATH_SHIFT, and adds the target without its low byte. */
    ULong path;
    UChar counters[1 << ADDRESS_BITS << 7];
    /* By the branch's address; with history, by the sum of that and `path`. */
    Addr last_targets[PATH_SLOTS];
} Predictor;

/* By whether the branch was taken, and by its two-bit saturating counter. */
typedef struct {
    ULong is_miss[2][4];
    UChar next_counter[2][4];
} PredictorRules;

extern Predictor predictor;
extern const PredictorRules predictor_rules;

/* The counters for a branch at this address, by `history`. Two addresses' are interleaved. */
static inline UChar *predictor_counters(Addr address)
{
    Addr index = address / HOST_INSN_ALIGNMENT;

    return predictor.counters + (index % (1 << ADDRESS_BITS) / 2 << 8) + index % 2;
}

static inline Addr *predictor_last_target(Addr address)
{
    return &predictor.last_targets[address / HOST_INSN_ALIGNMENT % TARGET_SLOTS];
}

#endif
