/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/timing.h"

#include <sys/resource.h>

#include "base/error.h"
#include "run/interrupt.h"
#include "table/terminal.h"

typedef struct Seconds {
    double cpu;
    double elapsed;
} Seconds;

static Seconds seconds_now(void)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    return (Seconds){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC,
                     (double)g_get_monotonic_time() / G_USEC_PER_SEC};
}

static gboolean time_run(const RunSpec *spec, int expected_status, Seconds *taken, GError **error)
{
    Seconds before = seconds_now();
    Run *run = run_start(spec, error);

    if (!run) {
        return FALSE;
    }
    while (!interrupt_signal() && run_wait_any(&run, 1, -1) < 0) {
    }

    RunResult result = run->result;

    run_free(run); /* only now is its CPU time among our children's */

    Seconds after = seconds_now();

    *taken = (Seconds){after.cpu - before.cpu, after.elapsed - before.elapsed};
    if (result.timed_out) {
        return fail(error, "a run without tcgprof timed out; --timeout gives it longer");
    }
    return result.exit_status == expected_status ||
           fail(error, "a run without tcgprof ended with status %d", result.exit_status);
}

static gboolean time_pair(Result *result, const Batch *batch, const Benchmark *benchmark,
                          GError **error)
{
    gboolean first = g_random_boolean();
    Seconds taken[2];

    for (int turn = 0; turn < 2; turn++) {
        gboolean is_against = turn ? !first : first;
        g_auto(GStrv) argv = batch_native_command(batch, benchmark, is_against);
        RunSpec spec = batch->spec;

        spec.argv = (const char *const *)argv;
        spec.runner = RUNNER_NATIVE;
        spec.output = RUN_OUTPUT_CAPTURE;
        spec.own_tmpdir = TRUE;
        if (!time_run(&spec, benchmark->status, &taken[is_against], error)) {
            return FALSE;
        }
    }
    time_pairs_add(&result->cpu_time, taken[TRUE].cpu, taken[FALSE].cpu);
    time_pairs_add(&result->elapsed_time, taken[TRUE].elapsed, taken[FALSE].elapsed);
    return TRUE;
}

static gboolean time_pairs(Result *result, const Batch *batch, const Benchmark *benchmark,
                           double seconds, GError **error)
{
    double end = seconds_now().elapsed + seconds;

    if (!*benchmark->target) {
        return fail(error, "it has no target, so both builds would run the same");
    }
    if (*benchmark->script || launch_find_option(&batch->spec, SCRIPT_OPTIONS)) {
        return fail(error, "from, until, expect and send work only under tcgprof");
    }
    while (!interrupt_signal() &&
           (result->cpu_time.count < TIME_FEWEST_PAIRS ||
            (!time_pairs_suffice(&result->cpu_time) && seconds_now().elapsed < end))) {
        progress_show("[timing %s: %u pairs]", benchmark->label, result->cpu_time.count);
        if (!time_pair(result, batch, benchmark, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static Verdict judge_time(const Result *result, const Limit *limit)
{
    TimeChange change = time_pairs_change(&result->cpu_time);
    double percent = (double)limit->amount / LIMIT_UNITS_PER_PERCENT;

    return change.low > percent     ? VERDICT_REGRESSED
           : change.high < -percent ? VERDICT_IMPROVED
                                    : VERDICT_OK;
}

gboolean timing_add(Result *result, const Batch *batch, const Benchmark *benchmark, double seconds)
{
    g_autoptr(GError) error = NULL;

    if (result->verdict == VERDICT_FAILED) {
        return TRUE;
    }
    interrupt_catch();
    time_pairs(result, batch, benchmark, seconds, &error);
    interrupt_release();
    progress_clear();
    if (interrupt_signal()) {
        return FALSE;
    }
    if (error) {
        char *why = g_strconcat("it was not timed: ", error->message, NULL);

        result->cpu_time = result->elapsed_time = (TimePairs){0};
        if (benchmark->limit.is_of_time && !result->problem) {
            result->verdict = VERDICT_FAILED;
            result->problem = why;
        } else {
            g_ptr_array_add(result->notes, why);
        }
    } else if (benchmark->limit.is_of_time && result->verdict == VERDICT_OK) {
        result->verdict = judge_time(result, &benchmark->limit);
    }
    return TRUE;
}
