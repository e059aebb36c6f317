/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/series.h"

#include <string.h>
#include <unistd.h>

#include "compare/compare.h"
#include "base/error.h"
#include "run/pool.h"
#include "table/terminal.h"

/* Enough to find what varies, while memory stays bounded. */
#define MAX_KEPT_PROFILES 16
#define MAX_QUOTED_BYTES 1000

static const char *const meter_names[] = {"tcgprof", "Callgrind", "native", "perf"};

typedef struct Taker {
    Series *series;
    Meter meter;
    const char *event;
    guint n_runs;
    RunSpec spec;
    gboolean *command_failed;
    GError **error;
} Taker;

/* perf's last lines are "COUNT,,instructions:u,...", one for each kind of core. */
static gboolean read_perf(const Run *run, Count *count, GError **error)
{
    g_autofree char *text = run_last_words(run, MAX_QUOTED_BYTES);
    g_autoptr(GRegex) pattern = g_regex_new("([0-9]+),,[a-z_/]*instructions", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        *count = count_sum(*count, MIN(g_ascii_strtoull(digits, NULL, 10), COUNT_MAX));
    }
    return *count > 0 || fail(error, "perf cannot count instructions on this machine");
}

static gboolean differs(Profile *first, Profile *other, const char *event)
{
    g_autoptr(Comparison) comparison =
        comparison_new((Profile *[]){first, other}, 2, BY_FUNCTION, event, NULL);

    return comparison->changes->len > 0 &&
           ((const Change *)comparison->changes->pdata[0])->spread > 0;
}

static gboolean read_count(Taker *taker, Profile **profile, Count *count, GError **error)
{
    GPtrArray *kept = taker->series->profiles;
    int event = profile_require_event(*profile, taker->event, error);

    if (event < 0) {
        return FALSE;
    }
    *count = (*profile)->totals[event];
    if (taker->meter == METER_TCGPROF && kept->len < MAX_KEPT_PROFILES &&
        (kept->len == 0 || differs(kept->pdata[0], *profile, taker->event))) {
        g_ptr_array_add(kept, g_steal_pointer(profile));
    }
    return TRUE;
}

static gboolean take_sample(Taker *taker, const Run *run, GError **error)
{
    g_autoptr(GBytes) output = run_output(run, STDOUT_FILENO);
    Sample sample = {.result = run->result, .output_digest = g_bytes_hash(output)};
    gboolean is_profiled = taker->meter == METER_TCGPROF || taker->meter == METER_CALLGRIND;
    g_autoptr(Profile) profile = is_profiled ? run_profile(run, READ_FUNCTIONS, error) : NULL;

    if (is_profiled && !profile) {
        *taker->command_failed = sample.result.signal != 0;
        return FALSE;
    }
    if (taker->meter == METER_PERF && !read_perf(run, &sample.count, error)) {
        return FALSE;
    }
    if (!run_check_script(run, error)) {
        *taker->command_failed = TRUE;
        return FALSE;
    }
    if (sample.result.exit_status != 0) {
        g_autofree char *said = run_last_words(run, MAX_QUOTED_BYTES);
        if (run_lacks_room(run)) {
            return fail(error, RUN_LACKS_ROOM);
        }
        *taker->command_failed = TRUE;
        return fail(error, "the command ended with status %d in %s run %u%s%s",
                    sample.result.exit_status, meter_names[taker->meter],
                    taker->series->samples->len + 1, *said ? ":\n" : "", said);
    }
    if (profile && !read_count(taker, &profile, &sample.count, error)) {
        return FALSE;
    }
    g_array_append_val(taker->series->samples, sample);
    return TRUE;
}

static Run *start_job(gpointer taker, guint job G_GNUC_UNUSED, GError **error)
{
    return run_start(&((Taker *)taker)->spec, error);
}

static gboolean finish_job(gpointer data, guint job G_GNUC_UNUSED, Run *run, const GError *error)
{
    Taker *taker = data;
    g_autoptr(Run) finished = run;

    return finished ? take_sample(taker, finished, taker->error)
                    : fail(taker->error, "%s", error->message);
}

static void show_progress(gpointer data, guint job G_GNUC_UNUSED)
{
    const Taker *taker = data;

    progress_show("[%s: %u of %u runs]", meter_names[taker->meter], taker->series->samples->len,
                  taker->n_runs);
}

/* perf would look for the program in the run's fixed PATH, and not in ours. */
static char **under_perf(const char *const *argv)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *program = g_find_program_in_path(argv[0]);

    g_strv_builder_add_many(builder, "perf", "stat", "-x,", "-e", "instructions:u", "--",
                            program ? program : argv[0], NULL);
    g_strv_builder_addv(builder, (const char **)argv + 1);
    return g_strv_builder_end(builder);
}

Series *series_run(const RunSpec *spec, Meter meter, const char *event, guint n_runs, guint n_jobs,
                   gboolean *command_failed, GError **error)
{
    static const Runner runners[] = {RUNNER_TCGPROF, RUNNER_CALLGRIND, RUNNER_NATIVE,
                                     RUNNER_NATIVE};
    g_autoptr(Series) series = g_new(Series, 1);
    g_auto(GStrv) perf_argv = meter == METER_PERF ? under_perf(spec->argv) : NULL;
    Taker taker = {series, meter, event, n_runs, *spec, command_failed, error};

    series->samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    series->profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    taker.spec.argv = perf_argv ? (const char *const *)perf_argv : spec->argv;
    taker.spec.runner = runners[meter];
    taker.spec.output = RUN_OUTPUT_CAPTURE;
    taker.spec.own_tmpdir = TRUE;
    Pool pool = {n_runs, n_jobs, &taker, start_job, finish_job, show_progress};
    return pool_run(&pool) ? g_steal_pointer(&series) : NULL;
}

void series_free(Series *series)
{
    g_array_unref(series->samples);
    g_ptr_array_unref(series->profiles);
    g_free(series);
}
