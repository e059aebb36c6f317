/* Starting runs and waiting for them. collect.c gathers what they wrote. */
#include "run/run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "run/launch.h"
#include "run/supervisor.h"

struct Run {
    char *folder;
    Supervisor supervisor;
    gboolean is_finished;
    RunResult result;
};

static char *output_path(const Run *run, int fd)
{
    return g_build_filename(run->folder, fd == STDOUT_FILENO ? "stdout" : "stderr", NULL);
}

static gboolean open_streams(const Run *run, RunOutput output, int *streams, GError **error)
{
    if (output == RUN_OUTPUT_TO_STDERR) {
        streams[STDOUT_FILENO] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    }
    for (int fd = 0; output == RUN_OUTPUT_CAPTURE && fd <= STDERR_FILENO; fd++) {
        g_autofree char *path = fd == STDIN_FILENO ? g_strdup("/dev/null") : output_path(run, fd);
        streams[fd] = open(path, O_CLOEXEC | (fd ? O_WRONLY | O_CREAT | O_APPEND : O_RDONLY), 0600);
        if (streams[fd] < 0) {
            return fail(error, "cannot open %s: %s", path, g_strerror(errno));
        }
    }
    return TRUE;
}

static gboolean start_supervisor(Run *run, const RunSpec *spec, GError **error)
{
    g_auto(GStrv) argv = launch_argv(spec, run->folder, error);
    g_auto(GStrv) environment = argv ? launch_environment(spec, run->folder, error) : NULL;
    Launch launch = {
        .argv = argv,
        .environment = environment,
        .directory = spec->directory,
        .streams = {-1, -1, -1},
        .keeps_other_fds = spec->output != RUN_OUTPUT_CAPTURE,
        .timeout_seconds = spec->timeout_seconds,
        .folder = run->folder,
    };
    gboolean is_started = environment && open_streams(run, spec->output, launch.streams, error) &&
                          supervisor_start(&run->supervisor, &launch, error);

    for (guint i = 0; i < G_N_ELEMENTS(launch.streams); i++) {
        if (launch.streams[i] >= 0) {
            close(launch.streams[i]);
        }
    }
    return is_started;
}

Run *run_start(const RunSpec *spec, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tcgprof-XXXXXX", error);
    if (!folder) {
        g_prefix_error(error, "cannot make a temporary folder; check TMPDIR: ");
        return NULL;
    }

    g_autoptr(Run) run = g_new0(Run, 1);
    run->folder = g_canonicalize_filename(folder, NULL);
    run->supervisor.socket = -1;
    return start_supervisor(run, spec, error) ? g_steal_pointer(&run) : NULL;
}

void run_free(Run *run)
{
    if (run) {
        supervisor_stop(&run->supervisor);
        remove_folder(run->folder); /* there may have been no supervisor */
        g_free(run->folder);
        g_free(run);
    }
}

int run_wait_any(Run *const *runs, guint n_runs, int timeout_ms)
{
    g_autofree struct pollfd *events = g_new0(struct pollfd, n_runs);

    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && runs[i]->is_finished) {
            return (int)i;
        }
        events[i] = (struct pollfd){runs[i] ? runs[i]->supervisor.socket : -1, POLLIN, 0};
    }
    poll(events, n_runs, timeout_ms);
    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && events[i].revents) {
            runs[i]->result = supervisor_result(&runs[i]->supervisor);
            runs[i]->is_finished = TRUE;
            return (int)i;
        }
    }
    return -1;
}

const RunResult *run_result(const Run *run)
{
    return run->is_finished ? &run->result : NULL;
}

pid_t run_pid(const Run *run)
{
    return run->supervisor.command_pid;
}

const char *run_folder(const Run *run)
{
    return run->folder;
}

void run_signal(Run *run, int signal)
{
    supervisor_signal(&run->supervisor, signal);
}

void run_kill(Run *run)
{
    supervisor_signal(&run->supervisor, SIGKILL);
}

GBytes *run_output(const Run *run, int fd)
{
    g_autofree char *path = output_path(run, fd);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file)
                                                  : g_bytes_new_static("", 0);
}
