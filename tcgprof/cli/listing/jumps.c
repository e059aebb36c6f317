/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "listing/jumps.h"

static int compare_jumps(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Jump *a = a_pointer;
    const Jump *b = b_pointer;
    int order = count_order(a->address, b->address);

    return order ? order : count_order(a->target_address, b->target_address);
}

/* A part of a sum that never took a branch has no record of it, but its Bc still counts the passes.
 */
static void count_passes(GArray *jumps, const GPtrArray *functions, int bc)
{
    g_autoptr(GHashTable) passes = g_hash_table_new(NULL, NULL);

    FOREACH (const Function, function, functions) {
        FOREACH (const FunctionFile, portion, function->files) {
            FOREACH_ITEM (const Site, site, portion->sites) {
                gpointer key = GSIZE_TO_POINTER(site->address);
                Count sum = GPOINTER_TO_SIZE(g_hash_table_lookup(passes, key));
                sum = count_sum(sum, site->callee ? 0 : site->costs[bc]);
                g_hash_table_insert(passes, key, GSIZE_TO_POINTER(sum));
            }
        }
    }
    FOREACH_ITEM (Jump, jump, jumps) {
        Count sum = GPOINTER_TO_SIZE(g_hash_table_lookup(passes, GSIZE_TO_POINTER(jump->address)));
        jump->executed = MAX(jump->executed, sum);
    }
}

GArray *jumps_of(const Profile *profile, const GPtrArray *functions)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Jump));
    GArray *jumps = g_array_new(FALSE, FALSE, sizeof(Jump));

    FOREACH (const Function, function, functions) {
        FOREACH (const FunctionFile, portion, function->files) {
            g_array_append_vals(all, portion->jumps->data, portion->jumps->len);
        }
    }
    g_array_sort(all, compare_jumps);
    FOREACH_ITEM (const Jump, jump, all) {
        Jump *last = jumps->len ? &g_array_index(jumps, Jump, jumps->len - 1) : NULL;
        if (last && compare_jumps(last, jump) == 0) {
            last->taken = count_sum(last->taken, jump->taken);
            last->executed = count_sum(last->executed, jump->executed);
        } else {
            g_array_append_vals(jumps, jump, 1);
        }
    }
    if (jumps->len > 0 && profile_event(profile, "Bc") >= 0) {
        count_passes(jumps, functions, profile_event(profile, "Bc"));
    }
    return jumps;
}
