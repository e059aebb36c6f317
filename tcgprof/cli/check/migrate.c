/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/migrate.h"

#include <string.h>

#include "base/error.h"

/* The item of such a row is "KIND ITEM", and its value is "12 calls, 3456 Ir". */
static gboolean migrate_kind(Measurement *measurement, EntryKind kind, GError **error)
{
    g_autofree char *start = g_strconcat(entry_kind_names[kind], " ", NULL);
    GTree *rows = measurement->entries[ENTRY_RUN];

    for (GTreeNode *node; (node = g_tree_lower_bound(rows, start)) &&
                          g_str_has_prefix(g_tree_node_key(node), start);) {
        const char *item = g_tree_node_key(node);
        const char *text = measurement_text(measurement, ENTRY_RUN, item);
        Entry *entry = measurement_entry(measurement, kind, item + strlen(start));

        if (!g_regex_match_simple("^[0-9]{1,18} calls, [0-9]{1,18} Ir$", text, 0, 0)) {
            return fail(error,
                        "the row '%s' has '%s' in place of its calls and Ir: restore the file",
                        item, text);
        }
        entry->calls = g_ascii_strtoull(text, NULL, 10);
        entry->costs[EVENT_IR] = g_ascii_strtoull(strchr(text, ',') + 1, NULL, 10);
        g_tree_remove(rows, item);
    }
    return TRUE;
}

gboolean measurement_migrate(Measurement *measurement, GError **error)
{
    /* Format 1 left out cheap causes without saying how cheap. */
    if (measurement_text(measurement, ENTRY_RUN, RUN_CAUSES) &&
        measurement_find(measurement, ENTRY_TOTAL, "")) {
        measurement_entry(measurement, ENTRY_UNLISTED, entry_kind_names[ENTRY_CAUSE])
            ->costs[EVENT_IR] = measurement_threshold(measurement, ENTRY_CAUSE);
    }
    return migrate_kind(measurement, ENTRY_CAUSE, error) &&
           migrate_kind(measurement, ENTRY_STACK, error);
}
