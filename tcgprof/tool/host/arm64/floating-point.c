/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * VEX rounds a fused multiply-add twice: on vectors, and before Valgrind 3.23 on scalars too. A
 * program would get other results. QEMU would notice, and leave every guest's FMA to softfloat.
 */
#include "host/arm64/insn.h"
#include "host/host.h"
#include "valgrind/core.h"

#define FPCR_ROUNDING_BITS (3U << 22)

typedef union {
    ULong doubles[2];
    UInt singles[4];
} Vector;

/* In each lane: result = addend + first * second. */
typedef struct {
    UInt addend;
    UInt lanes;
    Int second_lane; /* -1 for the same as the others */
    Bool negates_addend;
    Bool negates_first;
} Fusion;

Bool host_float_mode_is_modelled(ThreadId tid, Addr operand)
{
    (void)operand;
    return !(((const VexGuestARM64State *)core_registers(tid))->guest_FPCR & ~FPCR_ROUNDING_BITS);
}

static Fusion fusion_of(UInt word, Bool is_double)
{
    UInt lanes = (2U << word_field(word, 30, 1)) >> is_double;
    UInt high = word_field(word, 11, 1);

    if (word_is_fmadd(word)) {
        return (Fusion){word_field(word, 10, 5), 1, -1, word_field(word, 21, 1),
                        word_field(word, 21, 1) != word_field(word, 15, 1)};
    }
    if (word_is_fmla(word)) {
        return (Fusion){word_rd(word), lanes, -1, False, word_field(word, 23, 1)};
    }
    return (Fusion){word_rd(word), word_field(word, 28, 1) ? 1 : lanes,
                    (Int)(is_double ? high : 2 * high + word_field(word, 21, 1)), False,
                    word_field(word, 14, 1)};
}

static ULong lane_of(const Vector *vector, UInt lane, Bool is_double, Bool negates)
{
    return is_double ? vector->doubles[lane] ^ (ULong)negates << 63
                     : vector->singles[lane] ^ (UInt)negates << 31;
}

static ULong fuse(ULong addend, ULong first, ULong second, Bool is_double)
{
    if (is_double) {
        __asm__ volatile("fmadd %d0, %d1, %d2, %d0" : "+w"(addend) : "w"(first), "w"(second));
    } else {
        __asm__ volatile("fmadd %s0, %s1, %s2, %s0" : "+w"(addend) : "w"(first), "w"(second));
    }
    return addend;
}

void host_run_fused(ThreadId tid, Addr instruction)
{
    VexGuestARM64State *state = core_registers(tid);
    Vector *vectors = (Vector *)&state->guest_Q0;
    UInt word = word_at(instruction);
    Bool is_double = word_field(word, 22, 1);
    Fusion fusion = fusion_of(word, is_double);
    Vector result = {{0}};
    ULong mode = state->guest_FPCR & FPCR_ROUNDING_BITS;
    ULong own_mode;

    __asm__ volatile("mrs %0, fpcr; msr fpcr, %1" : "=&r"(own_mode) : "r"(mode));
    for (UInt lane = 0; lane < fusion.lanes; lane++) {
        ULong sum = fuse(lane_of(&vectors[fusion.addend], lane, is_double, fusion.negates_addend),
                         lane_of(&vectors[word_rn(word)], lane, is_double, fusion.negates_first),
                         lane_of(&vectors[word_field(word, 16, 5)],
                                 fusion.second_lane < 0 ? lane : (UInt)fusion.second_lane,
                                 is_double, False),
                         is_double);

        if (is_double) {
            result.doubles[lane] = sum;
        } else {
            result.singles[lane] = sum;
        }
    }
    __asm__ volatile("msr fpcr, %0" : : "r"(own_mode));
    vectors[word_rd(word)] = result;
}
