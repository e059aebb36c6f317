/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/repeats.h"

#define NOTABLE_PERCENT 25

/* Even if all that is not repeated in `whole` lies in `part`, this much of `part` is. */
static Count at_least(Count part, Count whole, Count repeated)
{
    return part > whole ? 0 : repeated - MIN(repeated, whole - part);
}

static void finish(Function *function)
{
    Count repeated = function->repeated_ir;

    FOREACH (const Call, call, function->callees) {
        const Function *callee = call->callee;
        repeated = count_sum(repeated, at_least(call->inclusive[0], callee->inclusive[0],
                                                callee->repeated_inclusive_ir));
    }
    function->repeated_inclusive_ir = MIN(repeated, function->inclusive[0]);
}

/* Callees first. One that is still open, through recursion, adds nothing. */
void repeats_find(Profile *profile)
{
    g_autofree guint *steps = g_new0(guint, profile->functions->len); /* 1 + the callees visited */
    g_autoptr(GPtrArray) open = g_ptr_array_new();

    FOREACH (Function, first, profile->functions) {
        if (steps[first->index] == 0) {
            steps[first->index] = 1;
            g_ptr_array_add(open, first);
        }
        while (open->len > 0) {
            Function *function = open->pdata[open->len - 1];
            guint next = steps[function->index]++ - 1;
            if (next == function->callees->len) {
                finish(g_ptr_array_steal_index(open, open->len - 1));
                continue;
            }
            Function *callee = ((const Call *)function->callees->pdata[next])->callee;
            if (steps[callee->index] == 0) {
                steps[callee->index] = 1;
                g_ptr_array_add(open, callee);
            }
        }
    }
}

guint repeats_percent(const Profile *profile, const Function *function, Count ir,
                      gboolean is_inclusive)
{
    Count repeated = is_inclusive
                         ? at_least(ir, function->inclusive[0], function->repeated_inclusive_ir)
                         : at_least(ir, function->self[0], function->repeated_ir);
    double percent = MIN(100.0 * (double)repeated / (double)MAX(ir, 1), 100);

    return percent >= NOTABLE_PERCENT &&
                   ir >= profile->totals[0] / 100 * REPEATS_NOTABLE_PERCENT_OF_RUN
               ? (guint)percent
               : 0;
}
