/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/run.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "run/fold.h"

static gboolean start_supervisor(Run *run, const RunSpec *spec, GError **error)
{
    g_auto(Launch) launch = LAUNCH_EMPTY;
    Started started = {.why = "the process that starts commands was killed"};
    int sockets[2];
    sigset_t all, usual;

    if (!launch_prepare(&launch, spec, run->folder, run->inbox->tools_socket, error)) {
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

char *run_make_folder(GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("tcgprof-XXXXXX", error);

    if (!folder) {
        g_prefix_error(error, "cannot make a temporary folder; check TMPDIR: ");
        return NULL;
    }
    return g_canonicalize_filename(folder, NULL);
}

Run *run_start(const RunSpec *spec, GError **error)
{
    g_autoptr(Run) run = g_new0(Run, 1);

    run->socket = -1;
    if (launch_needs_folder(spec) && !(run->folder = run_make_folder(error))) {
        return NULL;
    }
    run->inbox = inbox_new(error);
    return run->inbox && start_supervisor(run, spec, error) ? g_steal_pointer(&run) : NULL;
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
    g_clear_pointer(&run->inbox, inbox_free);
    g_free(run->folder);
    g_free(run);
}

static void hear_from_supervisor(Run *run)
{
    if (!message_receive(run->socket, &run->result, sizeof(RunResult))) {
        run->result = (RunResult){.exit_status = 128 + SIGKILL, .signal = SIGKILL};
    }
    run->is_finished = !run->result.has_survivors;
    inbox_read(run->inbox);
    if (run->inbox->has_until && !run->result.timed_out) {
        run->result.exit_status = run->result.signal = 0;
    }
}

/* The process that read the text ends by itself. Others may be waiting for something else. */
static void end_after_until(Run *run)
{
    if (run->inbox->has_until && !run->was_told_to_end) {
        run->was_told_to_end = TRUE;
        run_signal(run, g_tree_nnodes(run->inbox->senders) > 1 ? SIGTERM : 0);
    }
}

gboolean run_check_script(const Run *run, GError **error)
{
    return !run->inbox->unseen || fail(error, "%s", run->inbox->unseen);
}

int run_wait_any(Run *const *runs, guint n_runs, int timeout_ms)
{
    g_autofree struct pollfd *events = g_new0(struct pollfd, 2 * n_runs);
    struct pollfd *arrivals = events + n_runs;

    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && runs[i]->is_finished) {
            return (int)i;
        }
        events[i] = (struct pollfd){runs[i] ? runs[i]->socket : -1, POLLIN, 0};
        arrivals[i] = (struct pollfd){runs[i] ? runs[i]->inbox->socket : -1, POLLIN, 0};
    }
    poll(events, 2 * (nfds_t)n_runs, timeout_ms);
    for (guint i = 0; i < n_runs; i++) {
        if (runs[i] && arrivals[i].revents) {
            inbox_read(runs[i]->inbox);
            end_after_until(runs[i]);
            fold_some(runs[i]->inbox);
        }
        if (runs[i] && events[i].revents) {
            hear_from_supervisor(runs[i]);
            return runs[i]->is_finished ? (int)i : -1;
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
    g_autofree char *path = run->folder ? launch_output_path(run->folder, fd) : NULL;
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, FALSE, NULL) : NULL;

    return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file)
                                                  : g_bytes_new_static("", 0);
}

void run_show_output(const Run *run, FILE *out)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++, out = stderr) {
        g_autoptr(GBytes) bytes = run_output(run, fd);

        fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), out);
        fflush(out);
    }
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

gboolean run_lacks_room(const Run *run)
{
    struct statvfs disk;

    return run->folder && statvfs(run->folder, &disk) == 0 && disk.f_blocks > 0 &&
           (disk.f_bavail == 0 || (disk.f_files > 0 && disk.f_favail == 0));
}
