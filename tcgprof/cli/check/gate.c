/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/gate.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "check/baseline.h"
#include "check/emulator.h"
#include "check/timing.h"
#include "check/verdict.h"
#include "table/terminal.h"

#define MAX_NAME_BYTES 200

void gate_free(Gate *gate)
{
    g_clear_pointer(&gate->chosen, g_ptr_array_unref);
    g_clear_pointer(&gate->suite, suite_free);
    g_tree_unref(gate->baseline);
    g_tree_unref(gate->results);
    g_ptr_array_unref(gate->check.results);
    g_free(gate);
}

/* KCachegrind offers only files whose names start with callgrind.out. */
static char *kept_path(const Gate *gate, const Benchmark *benchmark, gboolean is_against)
{
    g_autofree char *name = g_uri_escape_string(benchmark->label, "@", TRUE);

    if (strlen(name) > MAX_NAME_BYTES) {
        g_free(name);
        name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, benchmark->label, -1);
    }
    return g_strdup_printf("%s/callgrind.out.%s.%s", gate->spec->keep_folder, name,
                           is_against ? "old" : "new");
}

static gboolean deserves_profiles(const Gate *gate, const Result *result)
{
    return !gate->spec->is_update && result_is_bad(result) && result->has_new;
}

/* Without a run, it removes what an earlier check kept, which would pass for this one's. */
static void keep_profile(const Gate *gate, const Benchmark *benchmark, const Run *run,
                         gboolean is_against)
{
    g_autofree char *path = kept_path(gate, benchmark, is_against);
    g_autoptr(GError) error = NULL;

    unlink(path);
    if (run && g_mkdir_with_parents(gate->spec->keep_folder, 0777) != 0) {
        print_warning("cannot keep %s: %s", path, g_strerror(errno));
    } else if (run && !run_save(run, path, &error)) {
        print_warning("cannot keep %s: %s", path, error->message);
    }
}

static char *find_profile(const Gate *gate, const Benchmark *benchmark, gboolean is_against)
{
    g_autofree char *path = kept_path(gate, benchmark, is_against);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static Result *judge(const Gate *gate, const Benchmark *benchmark)
{
    const char *name = benchmark->name;
    const char *target = benchmark->target;
    const Measurement *old = gate->spec->baseline
                                 ? measurement_set_find(gate->baseline, name, target, FALSE)
                                 : measurement_set_find(gate->results, name, target, TRUE);

    return verdict_judge(old, measurement_set_find(gate->results, name, target, FALSE),
                         &benchmark->limit);
}

static void on_finished(const Benchmark *benchmark, const Run *run, const Run *against,
                        gpointer data)
{
    Gate *gate = data;
    Result *result = judge(gate, benchmark);
    g_autofree char *cell = result_cell(result);
    gboolean keeps = deserves_profiles(gate, result);

    keep_profile(gate, benchmark, keeps ? run : NULL, FALSE);
    keep_profile(gate, benchmark, keeps ? against : NULL, TRUE);
    gate->n_finished++;
    if (!isatty(STDERR_FILENO)) { /* a CI log, which has no progress line */
        print_note("[%u/%u] %s: %s", gate->n_finished, gate->chosen->len, benchmark->label, cell);
    }
    result_free(result);
}

static void judge_all(Gate *gate)
{
    const Subset *subset = &gate->spec->subset;

    for (guint i = 0; i < gate->chosen->len; i++) {
        Result *result = judge(gate, gate->chosen->pdata[i]);
        if (deserves_profiles(gate, result)) {
            result->new_profile = find_profile(gate, gate->chosen->pdata[i], FALSE);
            result->old_profile = find_profile(gate, gate->chosen->pdata[i], TRUE);
        }
        g_ptr_array_add(gate->check.results, result);
    }
    /* A missing row is in no shard, so the first reports it. */
    FOREACH_NODE (node, gate->baseline) {
        const Measurement *old = g_tree_node_value(node);
        g_autofree char *label = benchmark_label(old->name, old->target);
        if (subset->shard <= 1 && subset_matches(subset, old->name, old->target) &&
            !g_hash_table_contains(gate->suite->by_label, label)) {
            g_ptr_array_add(gate->check.results, verdict_missing(old));
        }
    }
}

static char *emulator_path(GHashTable *emulators, const char *target)
{
    const char *path = emulators ? g_hash_table_lookup(emulators, target) : NULL;

    return path ? text_printable(path) : NULL;
}

static void name_emulators(Gate *gate, const Batch *batch)
{
    FOREACH (Result, result, gate->check.results) {
        if (result->verdict != VERDICT_MISSING) {
            result->old_build.emulator = emulator_path(batch->against, result->target);
            result->new_build.emulator = emulator_path(batch->emulators, result->target);
        }
    }
}

static gboolean time_all(Gate *gate, const Batch *batch)
{
    for (guint i = 0; gate->spec->timing_seconds > 0 && i < gate->chosen->len; i++) {
        if (!timing_add(gate->check.results->pdata[i], batch, gate->chosen->pdata[i],
                        gate->spec->timing_seconds)) {
            return FALSE;
        }
    }
    return TRUE;
}

/* A command names its own QEMU, unless --qemu-dir does. */
static const char *place_under_test(const GateSpec *spec)
{
    gboolean has_path = !spec->suite && strchr(spec->command[0], '/');

    return spec->qemu_dir || !has_path ? spec->qemu_dir : spec->command[0];
}

static gboolean run_benchmarks(Gate *gate, GError **error)
{
    const GateSpec *spec = gate->spec;
    g_autoptr(GHashTable) emulators = emulators_find(gate->chosen, place_under_test(spec), error);
    g_autoptr(GHashTable) against = NULL;

    if (!emulators ||
        (spec->against && !(against = emulators_find(gate->chosen, spec->against, error)))) {
        return FALSE;
    }
    if (against && gate->chosen->len && !g_hash_table_size(against)) {
        return fail(error,
                    "--against chooses the QEMU of rows with a target, and %s has none: "
                    "%s",
                    gate->suite->path,
                    spec->suite ? "add a target column" : "begin it with qemu-TARGET");
    }
    Batch batch = {gate->chosen,
                   {spec->qemu_dir, spec->against},
                   emulators,
                   against,
                   spec->is_update ? NULL : gate->baseline,
                   spec->run,
                   spec->jobs,
                   on_finished,
                   gate};
    batch.spec.directory = gate->suite->folder;
    if (batch_run(&batch, gate->results)) {
        judge_all(gate);
        name_emulators(gate, &batch);
        if (time_all(gate, &batch)) {
            return TRUE;
        }
    }
    return fail(error, "interrupted: nothing was written");
}

static gboolean combine_shards(Gate *gate, GError **error)
{
    g_autoptr(MeasurementSet) all = measurement_set_new();

    for (char **path = gate->spec->shard_files; *path; path++) {
        if (!baseline_read(*path, all, error)) {
            return FALSE;
        }
    }
    FOREACH (const Benchmark, benchmark, gate->chosen) {
        Measurement *new = measurement_set_find(all, benchmark->name, benchmark->target, FALSE);
        Measurement *old = measurement_set_find(all, benchmark->name, benchmark->target, TRUE);
        if (!new) {
            return fail(error, "%s:%u: no shard has a result for '%s': give every shard's file",
                        gate->suite->path, benchmark->line, benchmark->label);
        }
        g_autofree char *sizes = benchmark_sizes(benchmark);
        if (g_strcmp0(sizes, measurement_text(new, ENTRY_RUN, RUN_SIZES)) != 0) {
            return fail(error, "%s:%u: the shard ran '%s' with other sizes: run it again",
                        gate->suite->path, benchmark->line, benchmark->label);
        }
        g_tree_steal(all, new);
        measurement_set_add(gate->results, new);
        if (gate->spec->baseline) {
            continue;
        }
        if (old) {
            g_tree_steal(all, old);
            measurement_set_add(gate->results, old);
        } else if (*benchmark->target) {
            return fail(error, "'%s' was not run with --against: give --baseline",
                        benchmark->label);
        }
    }
    judge_all(gate);
    return TRUE;
}

static gboolean read_baseline(Gate *gate, GError **error)
{
    const char *path = gate->spec->baseline;

    if (path && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        return gate->spec->is_update ||
               fail(error, "there is no baseline %s: --update writes it", path);
    }
    return !path || baseline_read(path, gate->baseline, error);
}

static gboolean check_time_limits(const Gate *gate, GError **error)
{
    FOREACH (const Benchmark, benchmark, gate->chosen) {
        if (benchmark->limit.is_of_time && !benchmark->limit.is_relative) {
            return fail(error,
                        "the limit of '%s' is a count, but a limit of Time is a percentage, such "
                        "as 5%% Time",
                        benchmark->label);
        }
        if (benchmark->limit.is_of_time && gate->spec->timing_seconds == 0) {
            return fail(error,
                        "the limit of '%s' is of Time, which needs --against QEMU and --time",
                        benchmark->label);
        }
    }
    return TRUE;
}

Gate *gate_run(const GateSpec *spec, GError **error)
{
    Gate *gate = g_new0(Gate, 1);

    gate->spec = spec;
    gate->baseline = measurement_set_new();
    gate->results = measurement_set_new();
    gate->check.suite = spec->suite ? spec->suite : spec->command[0];
    gate->check.results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
    gate->suite = spec->suite ? suite_read(spec->suite, &spec->limit, error)
                              : suite_of_command(spec->command, &spec->limit);
    gate->chosen = gate->suite ? suite_select(gate->suite, &spec->subset, error) : NULL;
    if (!gate->chosen || !check_time_limits(gate, error) || !read_baseline(gate, error) ||
        !(spec->shard_files ? combine_shards(gate, error) : run_benchmarks(gate, error))) {
        gate_free(gate);
        return NULL;
    }
    return gate;
}

gboolean gate_update(Gate *gate, GError **error)
{
    const Subset *subset = &gate->spec->subset;
    gboolean is_subset = subset->patterns || subset->n_shards || !gate->spec->suite;

    return baseline_update(gate->spec->baseline, gate->results, is_subset ? NULL : gate->suite,
                           error);
}
