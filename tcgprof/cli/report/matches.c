/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/matches.h"

#include "report/change-table.h"

void matches_write(Profile *const *profiles, guint n_profiles, Format format, FILE *out)
{
    g_autoptr(Matching) matching = matching_new(profiles, n_profiles);
    g_autoptr(Table) table = table_new();

    for (guint i = 0; i < 2 * n_profiles; i++) {
        g_autofree char *key = g_strdup_printf("%s_%u", i % 2 ? "function" : "cost", i / 2 + 1);
        g_autofree char *label = changes_label(i / 2, n_profiles);
        table_add_column(table, key, i % 2 ? "" : label, i % 2 ? COLUMN_TEXT : COLUMN_NUMBER);
    }
    table_add_column(table, "name", "matched as", COLUMN_TEXT);
    for (guint row = 0; matching && row < matching_list(matching)->len; row++) {
        const Match *match = matching_list(matching)->pdata[row];
        for (guint i = 0; i < n_profiles; i++) {
            if (match->functions[i]) {
                table_add_count(table, match->functions[i]->self[0]);
                table_add_text(table, match->functions[i]->name);
            } else {
                table_add_empties(table, 2);
            }
        }
        table_add_text(table, match->name);
    }
    table_write(table, format, out);
}
