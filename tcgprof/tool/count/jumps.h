/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --collect-jumps=yes: how often each jump within a host function was taken. Never freed. */
#ifndef TCGPROF_COUNT_JUMPS_H
#define TCGPROF_COUNT_JUMPS_H

#include "symbols/place.h"

typedef struct {
    VgHashNode node;
    const Place *from;
    const Place *to;
    Bool is_conditional;
    ULong taken;
    ULong executed; /* if it is conditional */
} Jump;

Jump *jump_for(const Place *from, const Place *to, Bool is_conditional);
const XArray *jumps_all(void);
void jumps_zero(void);

#endif
