/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/jumps.h"

static VgHashTable *table;
static XArray *jumps;

static Word jumps_differ(const void *a, const void *b)
{
    const Jump *left = a;
    const Jump *right = b;

    return left->from != right->from || left->to != right->to ||
           left->is_conditional != right->is_conditional;
}

Jump *jump_for(const Place *from, const Place *to, Bool is_conditional)
{
    Jump wanted = {{NULL, hash_word((UWord)from, (UWord)to * 31)}, from, to, is_conditional, 0, 0};

    table = table ? table : VG_(HT_construct)("tcgprof.jumps");

    Jump *jump = VG_(HT_gen_lookup)(table, &wanted, jumps_differ);

    if (!jump) {
        jump = VG_(perm_malloc)(sizeof *jump, vg_alignof(Jump));
        *jump = wanted;
        VG_(HT_add_node)(table, jump);
        list_add(&jumps, jump);
    }
    return jump;
}

const XArray *jumps_all(void)
{
    return jumps;
}

void jumps_zero(void)
{
    for (Word i = 0; i < array_size(jumps); i++) {
        Jump *jump = list_at(jumps, i);

        jump->taken = jump->executed = 0;
    }
}
