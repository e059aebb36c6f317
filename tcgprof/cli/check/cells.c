/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/cells.h"

#include <string.h>

#include "check/result.h"

#define KEPT_PARTS 10000 /* of the total, as for helpers */

static Count threshold_of(const Measurement *measurement)
{
    return measurement_scale(measurement) / KEPT_PARTS;
}

/* Item -> Tally. */
static GHashTable *tally_cells(const Profile *profile)
{
    GHashTable *tallies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

    for (guint i = 0; profile && i < profile->causes->len; i++) {
        const CauseCell *cell = &g_array_index(profile->causes, CauseCell, i);
        char *item = g_strchomp(g_strconcat(RUN_CAUSE, cell->kind, " ", cell->label, NULL));
        const Tally *known = g_hash_table_lookup(tallies, item);
        Tally sum = {count_sum(known ? known->calls : 0, cell->calls),
                     count_sum(known ? known->ir : 0, cell->ir)};
        g_hash_table_insert(tallies, item, g_memdup2(&sum, sizeof sum));
    }
    return tallies;
}

void cells_add(Measurement *measurement, const Profile *profile, const Profile *smaller)
{
    static const Tally none;
    g_autoptr(GHashTable) tallies = tally_cells(profile);
    g_autoptr(GHashTable) earlier = tally_cells(smaller);
    g_autoptr(GString) kinds = g_string_new(NULL);
    GHashTableIter all;
    const char *item;
    const Tally *tally;

    FOREACH_ITEM (const CauseKind, kind, profile->cause_kinds) {
        if (!kind->lack) {
            g_string_append_printf(kinds, " %s", kind->name);
        }
    }
    if (kinds->len) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_CAUSES, kinds->str);
    }
    g_hash_table_iter_init(&all, tallies);
    while (g_hash_table_iter_next(&all, (gpointer *)&item, (gpointer *)&tally)) {
        const Tally *before = g_hash_table_lookup(earlier, item);
        Tally kept = tally_excess(*tally, before ? *before : none);
        if (kept.ir > threshold_of(measurement)) {
            measurement_set_tally(measurement, item, kept);
        }
    }
}

static gboolean could_tell(const Measurement *measurement, const char *kind)
{
    const char *text = measurement_text(measurement, ENTRY_RUN, RUN_CAUSES);
    g_auto(GStrv) kinds = g_strsplit(text ? text : "", " ", -1);

    return g_strv_contains((const char *const *)kinds, kind);
}

/* Where most of a kind's cost lies. */
static Phase phase_of(const char *kind)
{
    return g_str_equal(kind, "syscall")                                  ? PHASE_SYSCALL
           : g_str_equal(kind, "exit") || g_str_equal(kind, "interrupt") ? PHASE_DISPATCH
                                                                         : PHASE_HELPER;
}

void cells_find_rises(GArray *rises, const Measurement *old, const Measurement *new,
                      const Limit *limit, Count least)
{
    FOREACH_NODE (node, new->entries[ENTRY_RUN]) {
        const char *item = g_tree_node_key(node);
        const char *start = g_str_has_prefix(item, RUN_CAUSE) ? item + strlen(RUN_CAUSE) : "";
        const char *space = strchr(start, ' ');
        g_autofree char *kind = space ? g_strndup(start, space - start) : NULL;
        Tally before = {0, threshold_of(old)};
        Tally after;

        if (!kind || limit_excludes(limit, phase_names[phase_of(kind)]) || !could_tell(old, kind) ||
            !measurement_tally(new, item, &after)) {
            continue;
        }
        gboolean is_listed = measurement_tally(old, item, &before);
        Cause cause = {
            .kind = g_intern_string(kind),
            .name = (char *)space + 1,
            .old = before.ir,
            .new = after.ir,
            .old_is_bound = !is_listed,
            .old_calls = before.calls,
            .new_calls = after.calls,
        };
        if (count_excess(after.ir, before.ir) >= least) {
            g_array_append_val(rises, cause);
        }
    }
}
