/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof check: did anything get slower? */
#include "commands/arguments.h"

#include <string.h>

#include "base/destination.h"
#include "base/file.h"
#include "check/baseline.h"
#include "check/gate.h"
#include "check/ready-suite.h"
#include "html/page.h"
#include "run/interrupt.h"

#define DEFAULT_KEEP_FOLDER "tcgprof-profiles"
#define DEFAULT_TIMEOUT_SECONDS 600
#define DEFAULT_TIMING_SECONDS 60
#define STATUS_AFTER_SIGNAL 128

static const Syntax syntax = {
    .operands = "SUITE.csv [--combine RESULTS.csv...] | -- COMMAND... | --init FOLDER [TARGET...]",
    .summary =
        "Run a suite of benchmarks, compare the counts with a baseline or with another QEMU,\n"
        "and name what got slower. The suite has the columns name and command, and may have\n"
        "target, limit, sizes and status. A limit is AMOUNT [EVENT] [without PHASE...], such as\n"
        "0.1%, 5000 Bc or 1% without init. A row with the sizes 100 to 200, and {size} in its\n"
        "command, is judged by the cost of one unit of work.\n"
        "The exit status is 1 for a regression, 3 if a benchmark failed, and 2 for bad input\n"
        "or for a rise that a changed environment may have caused.",
    .examples = "  tcgprof check --init perf\n"
                "  tcgprof check suite.csv --baseline baseline.csv --update\n"
                "  tcgprof check suite.csv --baseline baseline.csv -j 4 --report junit=junit.xml\n"
                "  tcgprof check suite.csv --qemu-dir new/build --against old/build\n"
                "  tcgprof check --against old/build --time -- new/build/qemu-x86_64 ./prog\n",
    .takes = TAKES_RUN | TAKES_OWN_QEMU_DIR,
};

static const struct {
    const char *name;
    void (*write)(const Check *check, FILE *out);
} formats[] = {
    {"text", check_write_text},   {"markdown", check_write_markdown},
    {"csv", check_write_csv},     {"json", check_write_json},
    {"junit", check_write_junit}, {"github-benchmark", check_write_github_benchmark},
    {"html", page_write_check},
};

typedef struct Report {
    int format;
    const char *path; /* NULL for standard output */
} Report;

typedef struct Options {
    char *baseline;
    char *against;
    char *qemu_dir;
    char *limit;
    char *init;
    char **only;
    char *shard;
    char *save;
    char *keep;
    char *format;
    char **reports;
    gboolean update;
    gboolean combine;
    gboolean time;
    double timing_seconds;
    int jobs;
    double timeout_seconds;
} Options;

static gboolean parse_options(Arguments *arguments, Options *options, int argc, char **argv)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, text, &options->baseline, "Compare with this baseline", "FILE"},
        {"update", 0, 0, G_OPTION_ARG_NONE, &options->update, "Write the baseline", NULL},
        {"against", 0, 0, text, &options->against, "Compare with this QEMU, or folder of them",
         "PATH"},
        {"qemu-dir", 0, 0, text, &options->qemu_dir, "Test this QEMU, or folder of them (PATH)",
         "PATH"},
        {"time", 0, 0, G_OPTION_ARG_NONE, &options->time,
         "Also run each row many times natively, and compare times", NULL},
        {"time-for", 0, 0, G_OPTION_ARG_DOUBLE, &options->timing_seconds,
         "The longest that a row is timed for (" G_STRINGIFY(DEFAULT_TIMING_SECONDS) ")",
         "SECONDS"},
        {"limit", 0, 0, text, &options->limit, "The limit where a row gives none (0.1%)", "LIMIT"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options->jobs, "How many benchmarks to run at once (1)",
         "N"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &options->timeout_seconds,
         "Fail a run that takes longer than this (" G_STRINGIFY(
             DEFAULT_TIMEOUT_SECONDS) "; 0 for never)",
         "SECONDS"},
        {"only", 0, 0, texts, &options->only,
         "Run the rows whose name, target or NAME@TARGET match", "PATTERN"},
        {"shard", 0, 0, text, &options->shard, "Run every Nth row, from the Ith", "I/N"},
        {"save", 0, 0, text, &options->save, "Save the results, for --combine", "FILE"},
        {"combine", 0, 0, G_OPTION_ARG_NONE, &options->combine,
         "Judge saved results, and run nothing", NULL},
        {"format", 0, 0, text, &options->format,
         "text (the default), markdown, csv, json, junit, github-benchmark or html", "FORMAT"},
        {"report", 0, 0, texts, &options->reports, "Also write this format to a file",
         "FORMAT=FILE"},
        {"keep", 0, 0, text, &options->keep,
         "Keep the profiles of regressions here (" DEFAULT_KEEP_FOLDER ")", "FOLDER"},
        {"init", 0, 0, text, &options->init,
         "Only build a ready suite here, with the compilers found", "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };

    return arguments_parse(arguments, &syntax, entries, argc, argv);
}

/* What is wrong with the command line as a whole, or NULL. */
static const char *find_conflict(const Arguments *arguments, const Options *options)
{
    const struct {
        gboolean applies;
        const char *message;
    } conflicts[] = {
        {arguments->n_operands > 0 && *arguments->command,
         "give either a suite or a command, not both"},
        {options->time && (!options->against || options->save),
         "--time compares two builds on one machine: give --against QEMU, and no --save"},
        {!(options->timing_seconds > 0), "--time-for takes a number of seconds above 0"},
        {arguments->n_operands == 0 && (!*arguments->command || options->combine),
         "name a suite: tcgprof check SUITE.csv --baseline FILE; --init FOLDER makes one"},
        {arguments->n_operands > 1 && !options->combine,
         "name one suite; the shards' results need --combine"},
        {arguments->n_operands == 1 && options->combine,
         "--combine needs the files that the shards wrote with --save"},
        {options->baseline && options->against, "give either --baseline or --against, not both"},
        {options->update && !options->baseline, "--update needs --baseline FILE"},
        {!options->baseline && !options->against && !options->save && !options->combine,
         "there is nothing to compare with: give --baseline FILE or --against QEMU"},
        {options->combine && (options->against || options->qemu_dir),
         "--combine runs nothing: give --against and --qemu-dir to the shards"},
        {options->save && g_strcmp0(options->save, options->baseline) == 0,
         "--save would overwrite the baseline: use --update"},
        {options->jobs < 1, "--jobs takes 1 or more"},
        {!(options->timeout_seconds >= 0), "--timeout takes a number of seconds, or 0 for none"},
        {options->keep && !*options->keep, "--keep needs the name of a folder"},
    };

    for (guint i = 0; i < G_N_ELEMENTS(conflicts); i++) {
        if (conflicts[i].applies) {
            return conflicts[i].message;
        }
    }
    return NULL;
}

static gboolean add_report(GArray *reports, const char *format, const char *path, GError **error)
{
    Report report = {choice_parse(path ? "--report" : "--format", format, CHOICES(formats), error),
                     path};

    g_array_append_val(reports, report);
    return report.format >= 0 && (!path || file_check_writable(path, error));
}

static gboolean parse_reports(GArray *reports, const Options *options, GError **error)
{
    if (!add_report(reports, options->format, NULL, error)) {
        return FALSE;
    }
    for (char **text = options->reports; text && *text; text++) {
        const char *equals = strchr(*text, '=');
        if (!equals) {
            return fail(error, "--report takes FORMAT=FILE, such as junit=junit.xml, not '%s'",
                        *text);
        }
        g_autofree char *format = g_strndup(*text, equals - *text);
        if (!add_report(reports, format, equals + 1, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean spares_inputs(const char *path, const Arguments *arguments, const Options *options,
                              GError **error)
{
    return arguments_check_output(arguments, path, error) &&
           file_check_distinct(path, options->baseline, error);
}

static gboolean check_outputs(const GArray *reports, const Arguments *arguments,
                              const Options *options, GError **error)
{
    for (guint i = 0; i < reports->len; i++) {
        if (!spares_inputs(g_array_index(reports, Report, i).path, arguments, options, error)) {
            return FALSE;
        }
    }
    return spares_inputs(options->save, arguments, options, error);
}

static gboolean make_spec(GateSpec *spec, const Arguments *arguments, const Options *options,
                          GError **error)
{
    *spec = (GateSpec){
        .suite = arguments->operands[0],
        .command = arguments->command,
        .timing_seconds = options->time ? options->timing_seconds : 0,
        .baseline = options->baseline,
        .against = options->against,
        .qemu_dir = options->qemu_dir,
        .keep_folder = options->keep ? options->keep : DEFAULT_KEEP_FOLDER,
        .is_update = options->update,
        .shard_files = options->combine ? arguments->operands + 1 : NULL,
        .limit = LIMIT_DEFAULT,
        .subset.patterns = options->only,
        .jobs = options->jobs,
        .run = arguments_run_spec(arguments),
    };
    spec->run.timeout_seconds = options->timeout_seconds;
    return (!options->limit || limit_parse(&spec->limit, options->limit, error)) &&
           (!options->shard || subset_parse_shard(&spec->subset, options->shard, error)) &&
           (!options->update || file_check_writable(options->baseline, error)) &&
           (!options->save || file_check_writable(options->save, error));
}

static gboolean write_reports(const GArray *reports, const Check *check, GError **error)
{
    FOREACH_ITEM (const Report, report, reports) {
        g_auto(Destination) destination = {0};
        if (!destination_open(&destination, report->path, error)) {
            return FALSE;
        }
        formats[report->format].write(check, destination.out);
        if (!destination_commit(&destination, error)) {
            return FALSE;
        }
    }
    return TRUE;
}

static int conclude(Gate *gate)
{
    const Check *check = &gate->check;
    g_autoptr(GError) error = NULL;

    if (check_count(check, VERDICT_FAILED)) {
        if (gate->spec->is_update) {
            print_note("%s was not updated, because a benchmark failed", gate->spec->baseline);
        }
        return STATUS_COMMAND_FAILED;
    }
    if (gate->spec->is_update) {
        if (!gate_update(gate, &error)) {
            return report_error(error);
        }
        print_note("updated %s", gate->spec->baseline);
        return STATUS_OK;
    }
    if (gate->spec->baseline && gate->chosen->len > 0 &&
        check_count(check, VERDICT_NEW) == gate->chosen->len) {
        print_warning("%s has none of these rows, so nothing was compared: use --update",
                      gate->spec->baseline);
    }
    if (check_count(check, VERDICT_REGRESSED)) {
        return STATUS_FOUND;
    }
    return check_count(check, VERDICT_INCOMPARABLE) ? STATUS_USAGE : STATUS_OK;
}

static int init(const Arguments *arguments, const Options *options)
{
    g_autoptr(GError) error = NULL;

    if (!*options->init || options->baseline || options->against || options->update ||
        options->save || options->combine || options->only) {
        return report_usage(arguments, "--init takes a folder and any targets, and runs nothing");
    }
    return ready_suite_build(options->init, arguments->operands, &error) ? STATUS_OK
                                                                         : report_error(error);
}

int command_check(int argc, char **argv)
{
    g_auto(Arguments) arguments = {0};
    Options options = {.jobs = 1,
                       .timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                       .timing_seconds = DEFAULT_TIMING_SECONDS};
    g_autoptr(GArray) reports = g_array_new(FALSE, FALSE, sizeof(Report));
    g_autoptr(GError) error = NULL;
    GateSpec spec;

    if (!parse_options(&arguments, &options, argc, argv)) {
        return arguments.status;
    }
    if (options.init) {
        return init(&arguments, &options);
    }
    const char *conflict = find_conflict(&arguments, &options);
    if (conflict) {
        return report_usage(&arguments, "%s", conflict);
    }
    arguments_add_default(&arguments, "--deterministic=full");
    if (!parse_reports(reports, &options, &error) ||
        !check_outputs(reports, &arguments, &options, &error) ||
        !make_spec(&spec, &arguments, &options, &error)) {
        return report_error(error);
    }
    g_autoptr(Gate) gate = gate_run(&spec, &error);
    if (!gate || (options.save && !baseline_write(options.save, gate->results, FALSE, &error)) ||
        !write_reports(reports, &gate->check, &error)) {
        int status = report_error(error);
        return interrupt_signal() ? STATUS_AFTER_SIGNAL + interrupt_signal() : status;
    }
    return conclude(gate);
}
