/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/totals.h"

#include "count/context.h"

void totals_add(Totals *totals, UInt thread)
{
    for (Word i = 0; i < array_size(contexts_all()); i++) {
        const Context *context = list_at(contexts_all(), i);

        if (thread == ALL_THREADS || thread == context->mode.thread) {
            cost_add(totals->all, context->cost);
            cost_add(totals->phases[context->phase], context->cost);
        }
    }
}
