/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof stability: does it repeat, and if not, where? */
#include "commands/arguments.h"

#include "report/stability.h"
#include "run/series.h"

#define MAX_RUNS 10000

static const Syntax syntax = {
    .operands = "-- COMMAND...",
    .summary = "Run a command several times. Show each count, their mean, standard deviation\n"
               "and coefficient of variation, the functions that varied and the likely cause.\n"
               "The command gets no input, and its output is not shown.\n"
               "The status is 1 if tcgprof's counts varied, and 3 if the command failed.",
    .examples = "  tcgprof stability -- qemu-x86_64 ./prog\n"
                "  tcgprof stability -n 20 --callgrind --native --format=csv -- qemu-arm ./prog\n",
    .takes = TAKES_FORMAT | TAKES_RUN,
};

typedef struct Options {
    int n_runs;
    int n_jobs;
    const char *event;
    gboolean with_callgrind;
    gboolean with_native;
} Options;

typedef enum Reading {
    READING_COUNT,
    READING_ELAPSED,
    READING_CPU,
} Reading;

static void measure_clear(gpointer measure)
{
    g_array_unref(((Measure *)measure)->values);
}

static void add_measure(GArray *measures, const char *key, const char *title, const Series *series,
                        Reading reading)
{
    Measure measure = {key, title, reading != READING_COUNT,
                       g_array_new(FALSE, FALSE, sizeof(Count))};

    FOREACH_ITEM (const Sample, sample, series->samples) {
        const Count readings[] = {
            [READING_COUNT] = sample->count,
            [READING_ELAPSED] = (Count)(sample->result.elapsed_seconds * G_USEC_PER_SEC),
            [READING_CPU] = (Count)(sample->result.cpu_seconds * G_USEC_PER_SEC),
        };
        g_array_append_val(measure.values, readings[reading]);
    }
    g_array_append_val(measures, measure);
}

/* Timed runs go one at a time, so that they do not slow each other down. */
static gboolean add_rivals(GArray *measures, RunSpec spec, const Options *options,
                           gboolean *command_failed, GError **error)
{
    spec.tool_options = NULL;
    if (options->with_callgrind) {
        g_autoptr(Series) series = series_run(&spec, METER_CALLGRIND, "Ir", options->n_runs,
                                              options->n_jobs, command_failed, error);
        if (!series) {
            return FALSE;
        }
        add_measure(measures, "callgrind", "Callgrind Ir", series, READING_COUNT);
    }
    if (options->with_native) {
        g_autoptr(GError) why = NULL;
        g_autoptr(Series) times =
            series_run(&spec, METER_CLOCK, NULL, options->n_runs, 1, command_failed, error);
        if (!times) {
            return FALSE;
        }
        add_measure(measures, "elapsed_ms", "elapsed ms", times, READING_ELAPSED);
        add_measure(measures, "cpu_ms", "CPU ms", times, READING_CPU);
        g_autoptr(Series) counts =
            series_run(&spec, METER_PERF, NULL, options->n_runs, 1, &(gboolean){FALSE}, &why);
        if (counts) {
            add_measure(measures, "perf_instructions", "perf", counts, READING_COUNT);
        } else {
            print_note("there is no column for perf: %s", why->message);
        }
    }
    return TRUE;
}

static void add_cause(GPtrArray *causes, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(causes, text, g_str_equal, NULL)) {
        g_ptr_array_add(causes, g_strdup(text));
    }
}

static GPtrArray *likely_causes(const Series *series)
{
    GPtrArray *causes = g_ptr_array_new_with_free_func(g_free);
    const Sample *samples = (const Sample *)series->samples->data;
    const Profile *first = series->profiles->pdata[0];

    FOREACH (const Profile, profile, series->profiles) {
        g_autoptr(GPtrArray) differences = setup_differences(first, profile);
        for (guint j = 0; j < profile->noise->len; j++) {
            add_cause(causes, g_array_index(profile->noise, Noise, j).text);
        }
        for (guint j = 0; j < differences->len; j++) {
            add_cause(causes, differences->pdata[j]);
        }
    }
    if (series->profiles->len == 1) {
        return causes;
    }
    if (g_strcmp0(first->deterministic, "full") != 0) {
        add_cause(causes, "Time and randomness were real, since --deterministic was not full.");
    }
    for (guint i = 1; i < series->samples->len; i++) {
        if (samples[i].output_digest != samples[0].output_digest) {
            add_cause(causes, "The command's output differed between runs, so it did other work.");
        }
    }
    if (causes->len == 0) {
        add_cause(causes,
                  "tcgprof saw no use of a clock, of randomness or of outside input. Look for a "
                  "file that changes between runs. Try -j 1, in case the runs disturb each other.");
    }
    return causes;
}

static int stability(const Arguments *arguments, const Options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) measures = g_array_new(FALSE, FALSE, sizeof(Measure));
    g_autofree char *title = g_strconcat("tcgprof ", options->event, NULL);
    RunSpec spec = arguments_run_spec(arguments);
    gboolean command_failed = FALSE;
    g_autoptr(Series) series = series_run(&spec, METER_TCGPROF, options->event, options->n_runs,
                                          options->n_jobs, &command_failed, &error);

    g_array_set_clear_func(measures, measure_clear);
    if (series) {
        add_measure(measures, "tcgprof", title, series, READING_COUNT);
    }
    if (!series || !add_rivals(measures, spec, options, &command_failed, &error)) {
        report_error(error);
        return command_failed ? STATUS_COMMAND_FAILED : STATUS_USAGE;
    }

    const GPtrArray *profiles = series->profiles;
    g_autoptr(GPtrArray) causes = likely_causes(series);
    g_autoptr(Comparison) functions =
        profiles->len > 1 ? comparison_new((Profile *const *)profiles->pdata, profiles->len,
                                           BY_FUNCTION, options->event, NULL)
                          : NULL;
    warn_about_profile(profiles->pdata[0]);
    stability_write(&(Stability){measures, functions, causes}, arguments->format, stdout);
    for (guint i = 0; functions && arguments->format == FORMAT_CSV && i < causes->len; i++) {
        print_warning("the counts varied: %s", (const char *)causes->pdata[i]);
    }
    return functions ? STATUS_FOUND : STATUS_OK;
}

int command_stability(int argc, char **argv)
{
    Options options = {.n_runs = 10, .n_jobs = (int)g_get_num_processors()};
    const GOptionEntry entries[] = {
        {"runs", 'n', 0, G_OPTION_ARG_INT, &options.n_runs, "How many runs (10)", "N"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options.n_jobs, "How many at once (one per core)", "N"},
        {"event", 'e', 0, G_OPTION_ARG_FILENAME, &options.event, "The event to compare (Ir)",
         "EVENT"},
        {"callgrind", 0, 0, G_OPTION_ARG_NONE, &options.with_callgrind,
         "Also show Callgrind's counts", NULL},
        {"native", 0, 0, G_OPTION_ARG_NONE, &options.with_native,
         "Also show native runs' times, and perf's counts", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status;
    }
    if (arguments.n_operands > 0 || !arguments.command[0]) {
        return report_usage(&arguments,
                            "put -- before the command: tcgprof stability -- COMMAND...");
    }
    if (options.n_runs < 2 || options.n_runs > MAX_RUNS) {
        return report_usage(&arguments, "-n takes a number of runs from 2 to %d", MAX_RUNS);
    }
    if (options.n_jobs < 1) {
        return report_usage(&arguments, "-j takes a number of 1 or more");
    }
    options.event = options.event ? options.event : "Ir";
    arguments_need_event(&arguments, options.event);
    arguments_add_default(&arguments, "--deterministic=full");
    return stability(&arguments, &options);
}
