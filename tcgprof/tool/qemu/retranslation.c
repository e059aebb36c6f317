/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/retranslation.h"

#include "base/options.h"
#include "base/table.h"
#include "symbols/memo.h"

/* A TB that this process makes again, after a flush or for another mode, is another matter. */
static Bool is_first_here(ULong question)
{
    static Table made = {.differ = table_keys_differ};
    Word count = array_size(made.all);

    table_intern(&made, &(VgHashNode){NULL, question}, sizeof(VgHashNode), 0);
    return array_size(made.all) > count;
}

void retranslation_note(GuestFile *file, ULong address, ULong ir)
{
    ULong question = hash_word(file->digest, address);

    if (options.channel < 0 || !ir || !is_first_here(question)) {
        return;
    }
    memo_make();

    ULong *lowest = memo_find(question, sizeof *lowest);
    ULong other = lowest ? *lowest : 0;
    if (!lowest) {
        file->repeats_are_partial = True;
        return;
    }
    while ((!other || ir < other) &&
           !__atomic_compare_exchange_n(lowest, &other, ir, False, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
    if (other) {
        file->repeated_tbs++;
        file->repeated_ir += MAX(ir, other);
    }
}
