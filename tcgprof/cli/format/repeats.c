/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/repeats.h"

#define NOTABLE_PERCENT 25

/* Even if all that is not repeated in `whole` lies in `part`, this much of `part` is. */
static Count at_least(Count part, Count whole, Count repeated)
{
    return part > whole ? 0 : repeated - MIN(repeated, whole - part);
}

static void credit_callers(const Profile *profile, const Function *repeater)
{
    g_autofree Count *below = g_new0(Count, profile->functions->len);
    g_autofree const Context **last_seen = g_new0(const Context *, profile->functions->len);

    FOREACH (const Context, context, profile->contexts) {
        for (const Context *above = context; context->function == repeater && above;
             above = above->parent) {
            guint index = above->function->index;
            if (last_seen[index] != context) {
                last_seen[index] = context;
                below[index] = count_sum(below[index], context->self[0]);
            }
        }
    }
    FOREACH (Function, function, profile->functions) {
        Count part = function == repeater ? repeater->self[0] : below[function->index];
        function->repeated_inclusive_ir =
            count_sum(function->repeated_inclusive_ir,
                      at_least(part, repeater->self[0], repeater->repeated_ir));
    }
}

void repeats_find(Profile *profile)
{
    /* Each takes a pass over the contexts, and small ones cannot make a row notable. */
    FOREACH (const Function, function, profile->functions) {
        if (function->repeated_ir > profile->totals[0] / 1000) {
            credit_callers(profile, function);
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
