/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/top-down.h"

static const struct {
    const char *key;
    const char *title;
    const char *events[3]; /* that add up to it; ends with NULL */
} headings[] = {
    {"retiring", "retiring", {"Ir"}},
    {"bad_speculation", "bad speculation", {"Bcm", "Bim"}},
    {"front_end", "front end", {"I1mr"}},
    {"front_end_last_level", "last level", {"ILmr"}},
    {"back_end", "back end", {"D1mr", "D1mw"}},
    {"back_end_last_level", "last level", {"DLmr", "DLmw"}},
};

static void add_row(Table *table, const Profile *profile, const char *name, const Count *costs)
{
    table_add_text(table, name);
    table_add_percent(table, costs[profile_event(profile, "Ir")], profile_total(profile, "Ir"));
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++) {
        Count sum = 0;

        for (const char *const *event = headings[i].events; *event; event++) {
            sum = count_sum(sum, costs[profile_event(profile, *event)]);
        }
        table_add_count(table, sum);
    }
}

gboolean top_down_write(const Profile *profile, Format format, FILE *out, GError **error)
{
    g_autoptr(Table) table = table_new();

    table_add_column(table, "phase", "phase", COLUMN_TEXT);
    table_add_column(table, "percent", "%", COLUMN_NUMBER);
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++) {
        for (const char *const *event = headings[i].events; *event; event++) {
            if (profile_require_event(profile, *event, error) < 0) {
                return FALSE;
            }
        }
        table_add_column(table, headings[i].key, headings[i].title, COLUMN_NUMBER);
    }
    add_row(table, profile, "total", profile->totals);
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        add_row(table, profile, phase_names[phase], profile->phases[phase]);
    }
    table_write(table, format, out);
    write_gap(format, out);
    write_prose(format, out,
                "Retiring counts instructions, bad speculation mispredicted branches, and the two "
                "ends cache "
                "misses, of code and of data. The misses are simulated, and are not time: --time "
                "measures that.");
    return TRUE;
}
