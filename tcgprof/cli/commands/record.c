/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof record: run a command and save its profile. */
#include "commands/arguments.h"

#include "base/file.h"
#include "run/interrupt.h"
#include "run/vgdb.h"
#include "names/guest-symbols.h"
#include "time/timed-run.h"

static const Syntax syntax = {
    .operands = "-- COMMAND...",
    .summary = "Run a command under Valgrind's tcgprof tool, and save its profile.\n"
               "With -d, the counts repeat exactly, because clocks, random numbers, process ids\n"
               "and the order of threads are pinned. Keys made in such a run are not secret.\n"
               "With --time the command runs up to three times: once counted, and then natively.\n"
               "Unless --inherit-env is given, the command sees only a fixed PATH, your QEMU_*\n"
               "variables and those of --env.\n"
               "The exit status is the command's, or 125 if tcgprof fails.",
    .examples = "  tcgprof record -- qemu-x86_64 ./prog\n"
                "  tcgprof record -d -g -- qemu-x86_64 ./prog\n"
                "  tcgprof record --time -- qemu-x86_64 ./prog\n"
                "  tcgprof record -o old.prof --detail -- qemu-aarch64 ./prog 100\n"
                "  tcgprof record --inherit-env --qemu-dir build -- chroot arm64-root make -C src\n"
                "  tcgprof record --expect '# ' --send 'ls -R /' --from '# ' --until '# ' -- "
                "qemu-system-x86_64 ...\n",
    .takes = TAKES_RECORDING,
};

static void print_summary(const Profile *profile, const char *path)
{
    g_autofree char *host = count_to_text(profile_total(profile, "Ir"));
    g_autofree char *guest = count_to_text(profile_total(profile, "Gi"));

    if (profile_event(profile, "Gi") >= 0) {
        print_note("saved %s: %s host instructions for %s guest instructions", path, host, guest);
    } else {
        print_note("saved %s: %s instructions", path, host);
    }
    if (g_strcmp0(profile->deterministic, "full") == 0) {
        print_note("time and randomness were pinned, so keys made in the run are not secret");
    }
    note_noise(profile);
}

/* What is done to the profile before it is saved. */
typedef struct Additions {
    const Arguments *arguments;
    TimedRun *timed; /* or NULL */
    const Run *run;
    GError **time_error; /* the counts are saved even if there is no Time */
} Additions;

static Profile *add_to_profile(Profile *profile, gpointer data)
{
    const Additions *additions = data;
    const GPtrArray *symbols = additions->arguments->guest_symbols;

    if (additions->timed) {
        timed_run_add(additions->timed, additions->run, profile, additions->time_error);
    }
    return symbols ? guest_symbols_apply(symbols, profile) : profile;
}

static int record(const Arguments *arguments, const char *path, gboolean quiet, GError **error)
{
    RunSpec spec = arguments_run_spec(arguments);
    g_autoptr(TimedRun) timed = NULL;
    g_autoptr(GError) time_error = NULL;

    spec.vgdb = VGDB_USERS;
    if (!file_check_writable(path, error) ||
        (arguments->wants_time && !(timed = timed_run_new(&spec, error)))) {
        return STATUS_RECORD_FAILED;
    }
    interrupt_catch();

    g_autoptr(Run) run = run_start(&spec, error);

    if (!run) {
        return STATUS_RECORD_FAILED;
    }

    const RunResult *result = run_finish(run);
    ProfileEdit edit = {add_to_profile, &(Additions){arguments, timed, run, &time_error}};
    g_autoptr(Profile) profile = NULL;

    run_show_output(run, stdout);
    if (!inbox_has_every_end(run->inbox)) {
        vgdb_remove_stale_files();
    }
    if (!run_save_somewhere(run, path, timed || arguments->guest_symbols ? &edit : NULL, &profile,
                            error)) {
        return !profile && result->signal ? result->exit_status : STATUS_RECORD_FAILED;
    }
    if (!quiet) {
        print_summary(profile, path);
    }
    if (time_error) {
        g_propagate_error(error, g_steal_pointer(&time_error));
        return STATUS_RECORD_FAILED;
    }
    if (!run_check_script(run, error)) {
        return STATUS_RECORD_FAILED;
    }
    warn_about_profile(profile);
    return result->exit_status;
}

int command_record(int argc, char **argv)
{
    const char *output = NULL;
    gboolean quiet = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where to save it (" DEFAULT_PROFILE ")",
         "FILE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &quiet, "Print only warnings and errors", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Arguments) arguments = {0};
    g_autoptr(GError) error = NULL;

    if (!arguments_parse(&arguments, &syntax, entries, argc, argv)) {
        return arguments.status == STATUS_OK ? STATUS_OK : STATUS_RECORD_FAILED;
    }
    if (arguments.n_operands > 0 || !arguments.command[0]) {
        report_usage(&arguments, "put -- before the command: tcgprof record -- COMMAND...");
        return STATUS_RECORD_FAILED;
    }
    int status = record(&arguments, output ? output : DEFAULT_PROFILE, quiet, &error);
    if (error) {
        report_error(error);
    }
    return status;
}
