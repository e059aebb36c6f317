/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/totals.h"

static XArray *threads;

static Totals *totals_of(ThreadKey thread)
{
    Word index = 0;

    for (; index < array_size(threads); index++) {
        Totals *totals = VG_(indexXA)(threads, index);

        if (threads_equal(totals->thread, thread)) {
            return totals;
        }
        if (totals->thread.number > thread.number) {
            break;
        }
    }
    threads = threads ? threads : array_new("tcgprof.totals", sizeof(Totals));
    VG_(insertIndexXA)(threads, index, &(Totals){.thread = thread});
    return VG_(indexXA)(threads, index);
}

void totals_add(ThreadKey thread, Phase phase, const ULong *cost)
{
    Totals *totals = totals_of(thread);

    cost_add(totals->all, cost);
    cost_add(totals->phases[phase], cost);
}

const XArray *totals_by_thread(void)
{
    return threads;
}

void totals_sum(Totals *sum, UInt file)
{
    for (Word i = 0; i < array_size(threads); i++) {
        const Totals *totals = VG_(indexXA)(threads, i);

        if (file == ALL_FILES || file == totals->thread.file) {
            cost_add(sum->all, totals->all);
            for (Phase phase = 0; phase < PHASE_KINDS; phase++) {
                cost_add(sum->phases[phase], totals->phases[phase]);
            }
        }
    }
}

void totals_zero(void)
{
    array_free(threads);
    threads = NULL;
}
