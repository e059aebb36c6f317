/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/run.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

static gboolean start_supervisor(Run *run, const RunSpec *spec, GError **error)
{
    g_auto(Launch) launch = LAUNCH_EMPTY;
    Started started = {.why = "the process that starts commands was killed"};
    int sockets[2];
    sigset_t all, usual;

    if (!launch_prepare(&launch, spec, run->folder, error)) {
        return FALSE;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        return fail(error, "cannot start a process: %s", g_strerror(errno));
    }
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    run->supervisor = fork();
    if (run->supervisor == 0) {
        close(sockets[0]);
        supervise(&launch, spec, run->folder, sockets[1], &usual);
    }
    int fork_error = errno;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    close(sockets[1]);
    run->socket = sockets[0];
    if (run->supervisor < 0) {
        return fail(error, "cannot start a process: %s", g_strerror(fork_error));
    }
    message_receive(run->socket, &started, sizeof(started));
    run->pid = started.pid;
    return started.pid != 0 || fail(error, "%s", started.why);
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
    run->socket = -1;
    return start_supervisor(run, spec, error) ? g_steal_pointer(&run) : NULL;
}

void run_free(Run *run)
{
    if (run->socket >= 0) {
        /* Later supervisors hold copies of this socket, so closing ours would not be noticed. */
        shutdown(run->socket, SHUT_RDWR);
        close(run->socket);
    }
    if (run->supervisor > 0) {
        TEMP_FAILURE_RETRY(waitpid(run->supervisor, NULL, 0));
    }
    remove_folder(run->folder); /* there may have been no supervisor */
    g_free(run->folder);
    g_free(run);
}

int run_wait_any(Run *const *runs, guint n_runs, int timeout_ms)
{
    g_autofree struct pollfd *events = g_new0(struct pollfd, n_runs);

    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && runs[i]->is_finished) {
            return (int)i;
        }
        events[i] = (struct pollfd){runs[i] ? runs[i]->socket : -1, POLLIN, 0};
    }
    poll(events, n_runs, timeout_ms);
    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && events[i].revents) {
            if (!message_receive(runs[i]->socket, &runs[i]->result, sizeof(RunResult))) {
                runs[i]->result = (RunResult){.exit_status = 128 + SIGKILL, .signal = SIGKILL};
            }
            runs[i]->is_finished = TRUE;
            return (int)i;
        }
    }
    return -1;
}

void run_signal(const Run *run, int signal)
{
    message_send(run->socket, &signal, sizeof(signal));
}

GBytes *run_output(const Run *run, int fd)
{
    g_autofree char *path = launch_output_path(run->folder, fd);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file)
                                                  : g_bytes_new_static("", 0);
}

char *run_last_words(const Run *run, gsize max_bytes)
{
    g_autoptr(GBytes) errors = run_output(run, STDERR_FILENO);
    /* QEMU says on standard output that it cannot load a guest. */
    g_autoptr(GBytes) output = run_output(run, STDOUT_FILENO);
    gsize length;
    const char *text = g_bytes_get_data(g_bytes_get_size(errors) ? errors : output, &length);
    gsize kept = MIN(length, max_bytes);

    return g_strchomp(
        g_strdelimit(g_utf8_make_valid(text + length - kept, (gssize)kept), "\r", ' '));
}
