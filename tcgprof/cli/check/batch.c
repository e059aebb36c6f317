/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "names/setup.h"
#include "check/intake.h"
#include "check/outline.h"
#include "run/interrupt.h"
#include "run/pool.h"
#include "table/terminal.h"

#define MAX_STDERR_BYTES 300
#define DIGEST_DIGITS 16

/* Where every command sees the suite and QEMU. The depth leaves room for paths with "..". */
#define SHOWN_SUITE "/tcgprof-suite/_/_/_/_/_/_/_/_"
#define SHOWN_QEMU "/tcgprof-qemu/_/_/_/_/qemu-"

/* What a benchmark is run as. Only a row with sizes has a smaller run. */
typedef enum Size {
    SIZE_SMALLER,
    SIZE_FULL,
    SIZE_COUNT,
} Size;

/* One benchmark's runs: on the build under test, then on that of --against. */
typedef struct Trial {
    const Benchmark *benchmark;
    guint n_builds;
    Run *runs[2][SIZE_COUNT];
    char *errors[2]; /* why a run did not start */
    guint n_pending;
} Trial;

typedef struct Job {
    Trial *trial;
    gboolean is_against;
    Size size;
} Job;

typedef struct Queue {
    const Batch *batch;
    MeasurementSet *results;
    GArray *jobs; /* Job */
    guint n_finished_trials;
} Queue;

static void trial_clear(Trial *trial)
{
    for (guint build = 0; build < trial->n_builds; build++) {
        g_clear_pointer(&trial->runs[build][SIZE_SMALLER], run_free);
        g_clear_pointer(&trial->runs[build][SIZE_FULL], run_free);
        g_clear_pointer(&trial->errors[build], g_free);
    }
}

static char *command_text(char **argv)
{
    GString *text = g_string_new(NULL);

    for (char **word = argv; *word; word++) {
        gboolean is_plain = **word && !strpbrk(*word, " \t'\"\\");
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(text, "%s%s", word > argv ? " " : "", quoted);
    }
    return g_string_free(text, FALSE);
}

static void note_last_words(Measurement *measurement, const Run *run)
{
    g_autofree char *tail = run_last_words(run, MAX_STDERR_BYTES);
    const char *line_end = strrchr(tail, '\n');

    if (*tail) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_STDERR, line_end ? line_end + 1 : tail);
    }
}

static void note_output(Measurement *measurement, const Run *run)
{
    g_autoptr(GBytes) output = run_output(run, STDOUT_FILENO);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, output);
    g_autofree char *text = g_strdup_printf("sha256:%.*s", DIGEST_DIGITS, digest);

    measurement_set_text(measurement, ENTRY_RUN, RUN_OUTPUT, text);
}

/* Why a run that left a profile does not count, or NULL. */
static char *find_flaw(const Run *run, const Profile *profile, int expected_status)
{
    if (run->inbox->unseen) {
        return g_strdelimit(g_strdup(run->inbox->unseen), "\n", ' ');
    }
    if (profile->incomplete->len) {
        return g_strconcat("its profile is incomplete: ", profile->incomplete->pdata[0], NULL);
    }
    if (run_lacks_room(run)) {
        return g_strdup(RUN_LACKS_ROOM);
    }
    if (run->result.exit_status != expected_status) {
        g_autofree char *ending = profile_describe_ending(profile);
        return expected_status ? g_strdup_printf("it %s, and the suite expects status %d", ending,
                                                 expected_status)
                               : g_strconcat("it ", ending, NULL);
    }
    return profile_total(profile, "Ir") ? NULL
                                        : g_strdup("it counted zero Ir, so nothing was measured");
}

/* NULL, with the failure in the measurement, if the run does not count. */
static Profile *sound_profile(Measurement *measurement, const Run *run, int expected_status,
                              double timeout_seconds)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) profile = NULL;
    g_autofree char *failure = NULL;

    if (run->result.timed_out) {
        failure =
            g_strdup_printf("it timed out after %g s; --timeout gives it longer", timeout_seconds);
        note_last_words(measurement, run);
    } else if (!(profile = run_profile(run, READ_FUNCTIONS, &error))) {
        failure = g_strdelimit(g_strdup(error->message), "\n", ' ');
    } else if ((failure = find_flaw(run, profile, expected_status))) {
        note_last_words(measurement, run);
    } else {
        profile->ending = ENDING_UNKNOWN; /* an expected status deserves no warning */
        return g_steal_pointer(&profile);
    }
    measurement_set_text(measurement, ENTRY_RUN, RUN_FAILURE, failure);
    return NULL;
}

static void measure(Measurement *measurement, Run *const *runs, int expected_status,
                    double timeout_seconds)
{
    g_autoptr(Profile) profile =
        sound_profile(measurement, runs[SIZE_FULL], expected_status, timeout_seconds);
    g_autoptr(Profile) smaller = NULL;

    if (!profile ||
        (runs[SIZE_SMALLER] && !(smaller = sound_profile(measurement, runs[SIZE_SMALLER],
                                                         expected_status, timeout_seconds)))) {
        return;
    }
    intake_add(measurement, profile);
    if (smaller) {
        intake_subtract(measurement, smaller);
    }
    outline_add(measurement, profile, smaller);
    note_output(measurement, runs[SIZE_FULL]);
}

/* NULL for a row without a target. */
static const char *emulator_of(const Batch *batch, Job job)
{
    return g_hash_table_lookup(job.is_against ? batch->against : batch->emulators,
                               job.trial->benchmark->target);
}

/* A text of the setup that this row has in the baseline, or NULL. */
static const char *setup_in_baseline(const Batch *batch, const Benchmark *benchmark,
                                     const char *key)
{
    const Measurement *old =
        batch->baseline
            ? measurement_set_find(batch->baseline, benchmark->name, benchmark->target, FALSE)
            : NULL;

    return old ? measurement_text(old, ENTRY_SETUP, key) : NULL;
}

static Measurement *describe_job(const Batch *batch, Job job)
{
    const Benchmark *benchmark = job.trial->benchmark;
    Measurement *measurement = measurement_new(benchmark->name, benchmark->target, job.is_against);
    g_autofree char *command = command_text(benchmark->argv);
    g_autofree char *sizes = benchmark_sizes(benchmark);
    g_autofree char *folder = g_canonicalize_filename(batch->spec.directory, NULL);

    measurement_set_text(measurement, ENTRY_RUN, RUN_COMMAND, command);
    if (sizes) {
        measurement_set_text(measurement, ENTRY_RUN, RUN_SIZES, sizes);
    }
    if (setup_in_baseline(batch, benchmark, SETUP_FOLDER)) {
        measurement_set_text(measurement, ENTRY_SETUP, SETUP_FOLDER, folder);
    }
    return measurement;
}

static void finish_trial(Queue *queue, Trial *trial)
{
    const Batch *batch = queue->batch;

    for (guint build = 0; build < trial->n_builds; build++) {
        Measurement *measurement = describe_job(batch, (Job){trial, build > 0, SIZE_FULL});
        if (trial->errors[build]) {
            measurement_set_text(measurement, ENTRY_RUN, RUN_FAILURE, trial->errors[build]);
        } else {
            measure(measurement, trial->runs[build], trial->benchmark->status,
                    batch->spec.timeout_seconds);
        }
        measurement_set_add(queue->results, measurement);
    }
    queue->n_finished_trials++;
    batch->finished(trial->benchmark, trial->runs[0][SIZE_FULL], trial->runs[1][SIZE_FULL],
                    batch->data);
    trial_clear(trial);
}

static gboolean finish_job(gpointer data, guint number, Run *run, const GError *error)
{
    Queue *queue = data;
    Job job = g_array_index(queue->jobs, Job, number);
    Trial *trial = job.trial;

    trial->runs[job.is_against][job.size] = run;
    if (error && !trial->errors[job.is_against]) {
        trial->errors[job.is_against] = g_strdup(error->message);
    }
    if (--trial->n_pending == 0) {
        finish_trial(queue, trial);
    }
    return TRUE;
}

static void add_sized(GStrvBuilder *words, char **texts, const Benchmark *benchmark, Size size)
{
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, benchmark->sizes[size]);

    for (char **word = texts; *word; word++) {
        g_autoptr(GString) text = g_string_new(*word);

        if (benchmark->limit.units) {
            g_string_replace(text, SIZE_MARK, number, 0);
        }
        g_strv_builder_add(words, text->str);
    }
}

char **batch_native_command(const Batch *batch, const Benchmark *benchmark, gboolean is_against)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    g_strv_builder_add(words, g_hash_table_lookup(is_against ? batch->against : batch->emulators,
                                                  benchmark->target));
    add_sized(words, benchmark->argv, benchmark, SIZE_FULL);
    return g_strv_builder_end(words);
}

/* Returns the real path, without links. The caller frees it. */
static char *add_alias(GStrvBuilder *options, const char *shown, const char *path)
{
    char *real = realpath(path, NULL);
    g_autofree char *option = g_strdup_printf("--alias=%s=%s", shown, real ? real : path);

    g_strv_builder_add(options, option);
    return real ? real : g_strdup(path);
}

/* Adds the options that make a row's counts comparable, and its QEMU if it has one. */
static void prepare_job(const Batch *batch, Job job, GStrvBuilder *options, GStrvBuilder *words)
{
    const Benchmark *benchmark = job.trial->benchmark;
    const char *old_options = setup_in_baseline(batch, benchmark, SETUP_OPTIONS);
    g_autofree char *emulator = g_strdup(emulator_of(batch, job));

    if (batch->places[job.is_against]) {
        g_autofree char *option = launch_qemu_option(batch->places[job.is_against]);

        g_strv_builder_add(options, option);
    }
    if (old_options && !setup_counts_rep_once(old_options)) {
        g_strv_builder_add(options, "--count-rep=pass");
    }
    if (!setup_in_baseline(batch, benchmark, SETUP_FOLDER)) {
        g_autofree char *shown = g_strconcat(SHOWN_QEMU, benchmark->target, NULL);

        g_free(add_alias(options, SHOWN_SUITE, batch->spec.directory));
        if (emulator) {
            g_free(emulator);
            emulator = add_alias(options, shown, emulator_of(batch, job));
        }
    }
    if (emulator) {
        g_strv_builder_add(words, emulator);
    }
}

static Run *start_job(gpointer data, guint number, GError **error)
{
    const Queue *queue = data;
    const Batch *batch = queue->batch;
    Job job = g_array_index(queue->jobs, Job, number);
    const Benchmark *benchmark = job.trial->benchmark;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    RunSpec spec = batch->spec;

    prepare_job(batch, job, options, words);
    add_sized(words, benchmark->argv, benchmark, job.size);
    add_sized(options, benchmark->script, benchmark, job.size);
    limit_add_options(&benchmark->limit, options);
    g_strv_builder_addv(options, (const char **)batch->spec.tool_options);

    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) tool_options = g_strv_builder_end(options);
    spec.argv = (const char *const *)argv;
    spec.tool_options = (const char *const *)tool_options;
    spec.output = RUN_OUTPUT_CAPTURE;
    spec.own_tmpdir = TRUE;
    return run_start(&spec, error);
}

static void show_progress(gpointer data, guint number)
{
    const Queue *queue = data;

    progress_show("[%u of %u done; running %s]", queue->n_finished_trials,
                  queue->batch->benchmarks->len,
                  g_array_index(queue->jobs, Job, number).trial->benchmark->label);
}

static void add_jobs(GArray *jobs, Trial *trial)
{
    for (guint build = 0; build < trial->n_builds; build++) {
        for (Size size = trial->benchmark->limit.units ? SIZE_SMALLER : SIZE_FULL;
             size < SIZE_COUNT; size++) {
            g_array_append_vals(jobs, &(Job){trial, build > 0, size}, 1);
            trial->n_pending++;
        }
    }
}

gboolean batch_run(const Batch *batch, MeasurementSet *results)
{
    guint n_trials = batch->benchmarks->len;
    Trial *trials = g_new0(Trial, n_trials);
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    Queue queue = {batch, results, jobs, 0};

    for (guint i = 0; i < n_trials; i++) {
        trials[i].benchmark = batch->benchmarks->pdata[i];
        trials[i].n_builds = batch->against && *trials[i].benchmark->target ? 2 : 1;
        add_jobs(jobs, &trials[i]);
    }
    interrupt_catch();
    pool_run(&(Pool){jobs->len, batch->jobs, &queue, start_job, finish_job, show_progress});
    for (guint i = 0; i < n_trials; i++) {
        trial_clear(&trials[i]);
    }
    interrupt_release();
    g_free(trials);
    return !interrupt_signal();
}
