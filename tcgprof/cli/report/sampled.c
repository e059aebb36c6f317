/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/sampled.h"

#include "format/events.h"

#include <math.h>

#define FEWEST_SAMPLES 10
#define DEVIATIONS_FOR_95_PERCENT 1.96

/* A row is marked if one share is so many times the other, and is at least this part of the whole.
 */
#define MARKED_RATIO 1.5
#define MARKED_SHARE 0.01

Sampling sampling_in(const Profile *profile, guint event)
{
    return (Sampling){profile->periods[event], g_str_equal(profile->events[event], EVENT_TIME)};
}

Sampling sampling_of(Profile *const *profiles, guint n_profiles, const char *event)
{
    Sampling longest = {0};

    for (guint i = 0; i < n_profiles; i++) {
        int index = profile_event(profiles[i], event);

        if (index >= 0 && profiles[i]->periods[index] > longest.period) {
            longest = sampling_in(profiles[i], index);
        }
    }
    return longest;
}

/* The number of samples in a row is about Poisson's, so its deviation is its square root. */
double sampling_margin(Sampling sampling, Count cost)
{
    return DEVIATIONS_FOR_95_PERCENT * sqrt((double)cost * (double)sampling.period);
}

static gboolean has_enough(Sampling sampling, Count cost)
{
    return cost / FEWEST_SAMPLES >= sampling.period;
}

static void add_sampled(Table *table, Sampling sampling, CellKind kind, gint64 value, Count sampled)
{
    table_add_cell(
        table,
        (Cell){.kind = kind,
               .integer = value,
               .real = has_enough(sampling, sampled) ? sampling_margin(sampling, sampled) : 0,
               .is_nanoseconds = sampling.is_time});
}

void table_add_cost(Table *table, Sampling sampling, Count cost)
{
    if (sampling.period) {
        add_sampled(table, sampling, CELL_SAMPLED, (gint64)cost, cost);
    } else {
        table_add_count(table, cost);
    }
}

void table_add_cost_share(Table *table, Sampling sampling, Count cost, Count total)
{
    table_add_percent(table, cost, has_enough(sampling, cost) ? total : 0);
}

void table_add_cost_change(Table *table, Sampling sampling, Count old, Count new)
{
    gint64 delta = (gint64) new - (gint64)old;

    if (sampling.period) {
        add_sampled(table, sampling, CELL_SAMPLED_DELTA, delta, count_sum(old, new));
    } else {
        table_add_delta(table, delta);
    }
}

int time_beside(const Profile *profile, guint event)
{
    return g_str_equal(profile->events[event], "Ir") ? profile_event(profile, EVENT_TIME) : -1;
}

void time_add_columns(Table *table)
{
    table_add_column(table, "time_percent", "% time", COLUMN_NUMBER);
    table_add_column(table, EVENT_TIME, EVENT_TIME, COLUMN_NUMBER);
    table_add_column(table, "time_margin", NULL, COLUMN_NUMBER);
    table_add_column(table, "ns_per_Ir", "ns/Ir", COLUMN_NUMBER);
    table_mark_optional(table);
    table_add_column(table, "pace", "pace", COLUMN_NUMBER);
}

/* The margin counts against a mark. */
static const char *pace_of(Sampling sampling, TimeRow row, TimeRow whole)
{
    double ir_share = (double)row.ir / (double)MAX(whole.ir, 1);
    double margin = sampling_margin(sampling, MAX(row.time, FEWEST_SAMPLES * sampling.period));
    double least = ((double)row.time - margin) / (double)MAX(whole.time, 1);
    double most = ((double)row.time + margin) / (double)MAX(whole.time, 1);

    if (row.is_entry_or_exit) {
        return NULL;
    }
    return row.ir > 0 && least > MAX(MARKED_RATIO * ir_share, MARKED_SHARE) ? "slow"
           : ir_share > MAX(MARKED_RATIO * most, MARKED_SHARE)              ? "fast"
                                                                            : NULL;
}

void time_add_cells(Table *table, const Profile *profile, TimeRow row, TimeRow whole)
{
    Sampling sampling = sampling_in(profile, profile_event(profile, EVENT_TIME));

    table_add_cost_share(table, sampling, row.time, whole.time);
    table_add_cost(table, sampling, row.time);
    table_add_count(table, (Count)sampling_margin(sampling, row.time));
    table_add_ratio(table, row.time, has_enough(sampling, row.time) ? row.ir : 0);
    table_add_text(table, pace_of(sampling, row, whole));
}

void sampling_write_note(const Profile *profile, guint event, Format format, FILE *out)
{
    if (profile->periods[event]) {
        write_gap(format, out);
        write_prose(
            format, out,
            "%s is sampled: ± is its 95%% margin, and fewer than %d samples give no figure.%s",
            profile->events[event], FEWEST_SAMPLES,
            profile->periods[0] ? ""
                                : " A function's own figure is measured, and is divided among "
                                  "callers, phases and programs in proportion to Ir.");
    }
}
