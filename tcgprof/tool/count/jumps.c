/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/jumps.h"

#include "base/table.h"

static Word jumps_differ(const void *a, const void *b)
{
    const Jump *left = a;
    const Jump *right = b;

    return left->from != right->from || left->to != right->to ||
           left->is_conditional != right->is_conditional;
}

static Table jumps = {.differ = jumps_differ};

Jump *jump_for(const Place *from, const Place *to, Bool is_conditional)
{
    Jump wanted = {{NULL, hash_word((UWord)from, (UWord)to * 31)}, from, to, is_conditional, 0, 0};

    return table_intern(&jumps, &wanted, sizeof wanted, 0);
}

const XArray *jumps_all(void)
{
    return jumps.all;
}

void jumps_zero(void)
{
    for (Word i = 0; i < array_size(jumps.all); i++) {
        Jump *jump = list_at(jumps.all, i);

        jump->taken = jump->executed = 0;
    }
}
