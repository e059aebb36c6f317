/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "time/timed-run.h"

#include "base/error.h"
#include "base/text.h"
#include "format/build.h"
#include "format/perf-script.h"
#include "run/interrupt.h"
#include "time/join.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAMPLES_PER_SECOND "10000"
#define FIRST_QEMU_WITH_PERF_MAP 8
#define MOST_QUOTED_BYTES 300

/* The tool's options that change what the command does, or count only a part of it. */
#define TOOL_ONLY_OPTIONS \
    SCRIPT_OPTIONS "|qemu-dir|toggle-collect|zero-before|(instr|collect)-atstart"

struct TimedRun {
    RunSpec spec;
    char *folder;
    char *events; /* for perf */
    char *first_input;
    char *saved_input; /* NULL unless the input is a pipe */
    int pipe;          /* these two are then of the `tee` that saves it */
    GPid tee;
};

void timed_run_free(TimedRun *timed)
{
    if (timed->tee) {
        kill(timed->tee, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(timed->tee, NULL, 0));
        close(timed->pipe);
    }
    remove_folder(timed->folder);
    g_free(timed->folder);
    g_free(timed->events);
    g_free(timed->first_input);
    g_free(timed->saved_input);
    g_free(timed);
}

/* perf succeeds for an event that the machine lacks, and prints <not supported> for its count. */
static gboolean can_count(const char *event)
{
    const char *argv[] = {"perf", "stat", "-x,", "-e", event, "--", "true", NULL};
    g_autofree char *said = NULL;
    int status;

    return g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                        NULL, NULL, NULL, &said, &status, NULL) &&
           status == 0 && g_regex_match_simple("^[0-9]", said, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static char *choose_events(GError **error)
{
    static const char *const hardware[] = {"cycles", "branch-misses", "cache-misses"};
    g_autofree char *perf = g_find_program_in_path("perf");

    if (!perf) {
        fail(error, "--time needs perf, which is not in PATH: " PERF_CURE);
        return NULL;
    }
    if (!can_count("cpu-clock")) {
        fail(error,
             "--time needs perf, and `perf stat -e cpu-clock true` fails here: allow it with "
             "`sysctl kernel.perf_event_paranoid=1`, and in a container with CAP_PERFMON");
        return NULL;
    }

    GString *events = g_string_new("cpu-clock");

    for (guint i = 0; i < G_N_ELEMENTS(hardware); i++) {
        if (can_count(hardware[i])) {
            g_string_append_printf(events, ",%s", hardware[i]);
        }
    }
    return g_string_free(events, FALSE);
}

/* tee writes to its standard output first, so all that the command has read is in the file. */
static gboolean save_input(TimedRun *timed, GError **error)
{
    const char *const argv[] = {"tee", "/dev/fd/3", NULL};
    int ends[2];

    if (!g_unix_open_pipe(ends, FD_CLOEXEC, error)) {
        return FALSE;
    }
    timed->pipe = ends[0];
    timed->first_input = g_strdup_printf("/proc/self/fd/%d", ends[0]);
    timed->saved_input = g_build_filename(timed->folder, "input", NULL);

    int file = open(timed->saved_input, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    gboolean has_started = g_spawn_async_with_pipes_and_fds(
        NULL, argv, NULL,
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL,
        -1, file, -1, &ends[1], (int[]){3}, 1, &timed->tee, NULL, NULL, NULL, error);

    close(file);
    close(ends[1]);
    return has_started;
}

/* A terminal cannot be read again, so then no run has any input. */
static gboolean prepare_input(TimedRun *timed, GError **error)
{
    struct stat input;

    if (isatty(STDIN_FILENO) || fstat(STDIN_FILENO, &input) != 0) {
        return TRUE;
    }
    if (S_ISFIFO(input.st_mode) || S_ISSOCK(input.st_mode) ||
        lseek(STDIN_FILENO, 0, SEEK_CUR) > 0) {
        return save_input(timed, error);
    }
    timed->first_input = g_strdup("/proc/self/fd/0");
    return TRUE;
}

TimedRun *timed_run_new(RunSpec *spec, GError **error)
{
    g_autoptr(TimedRun) timed = g_new0(TimedRun, 1);
    const char *option = launch_find_option(spec, TOOL_ONLY_OPTIONS);

    if (option) {
        fail(error,
             "--time runs the command without the tool, where %s does not work: leave out one of "
             "them",
             option);
        return NULL;
    }
    if (!(timed->events = choose_events(error)) || !(timed->folder = run_make_folder(error)) ||
        !prepare_input(timed, error)) {
        return NULL;
    }
    spec->output = RUN_OUTPUT_CAPTURE;
    spec->input = timed->first_input;
    timed->spec = *spec;
    timed->spec.runner = RUNNER_NATIVE;
    timed->spec.vgdb = VGDB_NONE;
    timed->spec.input = timed->saved_input ? timed->saved_input : timed->first_input;
    return g_steal_pointer(&timed);
}

static gboolean is_system_qemu(const char *program)
{
    return g_str_has_prefix(text_basename(program), "qemu-system-");
}

static gboolean can_write_perf_map(const TimedRun *timed, const Profile *profile)
{
    const char *version = profile_setting(profile, "program");

    return profile->guest_insns->len > 0 && version &&
           g_ascii_strtoull(version, NULL, 10) >= FIRST_QEMU_WITH_PERF_MAP &&
           (g_strcmp0(profile->qemu, "user") == 0 || is_system_qemu(timed->spec.argv[0]));
}

/* Returns the finished run, which has written perf's recording to `path`. */
static Run *sample(const TimedRun *timed, const char *path, gboolean with_map, GError **error)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    RunSpec spec = timed->spec;

    /* perf would look for the program in the run's fixed PATH, and not in ours. */
    g_autofree char *found =
        strchr(spec.argv[0], '/') ? NULL : g_find_program_in_path(spec.argv[0]);

    g_strv_builder_add_many(words, "perf", "record", "--quiet", "--no-buildid",
                            "--no-buildid-cache", "--freq=" SAMPLES_PER_SECOND, "--event",
                            timed->events, "--output", path, "--", found ? found : spec.argv[0],
                            with_map && is_system_qemu(spec.argv[0]) ? "-perfmap" : NULL, NULL);
    g_strv_builder_addv(words, (const char **)spec.argv + 1);
    g_strv_builder_addv(variables, (const char **)spec.environment);
    if (with_map) {
        g_strv_builder_add(variables, "QEMU_PERFMAP=1");
    }

    g_auto(GStrv) argv = g_strv_builder_end(words);
    g_auto(GStrv) environment = g_strv_builder_end(variables);

    spec.argv = (const char *const *)argv;
    spec.environment = (const char *const *)environment;

    g_autoptr(Run) run = interrupt_signal() ? NULL : run_start(&spec, error);

    if (run) {
        run_finish(run);
    }
    if (run && !interrupt_signal() && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *said = run_last_words(run, MOST_QUOTED_BYTES);

        fail(error, "perf recorded nothing: %s", said);
        return NULL;
    }
    return g_steal_pointer(&run);
}

static void compare_runs(const Run *counted, const Run *native, Profile *profile)
{
    g_autoptr(GBytes) before = run_output(counted, STDOUT_FILENO);
    g_autoptr(GBytes) after = run_output(native, STDOUT_FILENO);

    if (counted->result.exit_status != native->result.exit_status) {
        profile_warn(profile,
                     "the native run ended with status %d, and the counted one with %d, so Time "
                     "may be of other work",
                     native->result.exit_status, counted->result.exit_status);
    } else if (!g_bytes_equal(before, after)) {
        profile_warn(
            profile,
            "the native run wrote other output than the counted one, so Time may be of other work");
    }
}

gboolean timed_run_add(TimedRun *timed, const Run *counted, Profile *profile, GError **error)
{
    g_autofree char *plain = g_build_filename(timed->folder, "plain", NULL);
    g_autofree char *mapped =
        can_write_perf_map(timed, profile) ? g_build_filename(timed->folder, "mapped", NULL) : NULL;
    g_autoptr(GError) why = NULL;
    g_autoptr(Run) first = sample(timed, plain, FALSE, &why);
    time_t start = time(NULL) - 1; /* a file's times come from a coarser clock */
    g_autoptr(Run) second = first && mapped ? sample(timed, mapped, TRUE, &why) : NULL;

    if (why || !first || interrupt_signal()) {
        return fail(error, "the profile has no Time: %s",
                    why ? why->message : "the run was interrupted");
    }
    compare_runs(counted, first, profile);
    return samples_join(profile, plain, mapped, start, error);
}
