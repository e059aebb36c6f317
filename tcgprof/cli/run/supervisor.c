/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The supervisor's own view of the command. */
typedef struct Child {
    pid_t pid; /* 0 once it has been waited for */
    gboolean is_doomed;
    GHashTable *asked_to_end; /* pids; NULL until the command has been sent a signal */
    RunResult result;
} Child;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void remove_folder(const char *path)
{
    if (path) {
        nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
    }
}

gboolean message_receive(int socket, void *message, gsize bytes)
{
    return TEMP_FAILURE_RETRY(recv(socket, message, bytes, MSG_WAITALL)) == (gssize)bytes;
}

void message_send(int socket, const void *message, gsize bytes)
{
    TEMP_FAILURE_RETRY(send(socket, message, bytes, MSG_NOSIGNAL));
}

static pid_t parent_of(const char *pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
    g_autofree char *status = NULL;

    /* "PID (NAME) STATE PARENT ...", and NAME can hold anything. */
    const char *name_end =
        g_file_get_contents(path, &status, NULL, NULL) ? strrchr(status, ')') : NULL;
    return name_end && strlen(name_end) > 4 ? (pid_t)g_ascii_strtoll(name_end + 4, NULL, 10) : 0;
}

/*
 * Only our own children, whose pids cannot be reused under us. Theirs become ours as they die. With
 * `told`, each gets the signal once.
 */
static void signal_children(int signal, GHashTable *told)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);

    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t pid = (pid_t)g_ascii_strtoll(name, NULL, 10);

        if (pid > 0 && parent_of(name) == getpid() &&
            (!told || g_hash_table_add(told, GINT_TO_POINTER(pid)))) {
            kill(pid, signal);
        }
    }
}

/* Whether any child is left. */
static gboolean reap(Child *child)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == child->pid) {
            child->pid = 0;
            child->result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
            child->result.exit_status =
                WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        }
    }
    return pid == 0;
}

static void obey(Child *child, int socket)
{
    int signal;

    if (!message_receive(socket, &signal, sizeof(signal)) || signal == SIGKILL) {
        child->is_doomed = TRUE;
        return;
    }
    if (child->pid) {
        kill(child->pid, signal);
    }
    if (!child->asked_to_end) {
        child->asked_to_end = g_hash_table_new(NULL, NULL);
    }
}

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static void watch_over(Child *child, int socket, double timeout_seconds, gint64 start)
{
    sigset_t child_signal;

    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    int deaths = signalfd(-1, &child_signal, SFD_NONBLOCK);
    while (reap(child)) {
        if (timeout_seconds > 0 && seconds_since(start) > timeout_seconds && !child->is_doomed) {
            child->result.timed_out = child->is_doomed = TRUE;
        }
        if (child->is_doomed) {
            signal_children(SIGKILL, NULL);
        } else if (!child->pid && child->asked_to_end) {
            signal_children(SIGTERM, child->asked_to_end);
        }
        if (!child->pid && !child->result.has_survivors) {
            child->result.has_survivors = TRUE;
            message_send(socket, &child->result, sizeof(child->result));
        }
        struct pollfd events[] = {{deaths, POLLIN, 0}, {child->is_doomed ? -1 : socket, POLLIN, 0}};
        struct signalfd_siginfo death;
        poll(events, G_N_ELEMENTS(events), 100);
        while (read(deaths, &death, sizeof(death)) > 0) {
        }
        if (events[1].revents) {
            obey(child, socket);
        }
    }

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    child->result.has_survivors = FALSE;
    child->result.elapsed_seconds = seconds_since(start);
    child->result.cpu_seconds =
        (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
        (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

typedef struct Preparation {
    const sigset_t *signal_mask;
    int channel;
} Preparation;

/* In the command's process. It goes too, should the supervisor itself be killed. */
static void prepare_command(gpointer data)
{
    const Preparation *preparation = data;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    fcntl(preparation->channel, F_SETFD, 0);
    sigprocmask(SIG_SETMASK, preparation->signal_mask, NULL);
}

void supervise(const Launch *launch, const RunSpec *spec, const char *folder, int socket,
               sigset_t *signal_mask)
{
    g_autoptr(GError) error = NULL;
    Started started = {0};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD |
                        (spec->output != RUN_OUTPUT_CAPTURE ? G_SPAWN_LEAVE_DESCRIPTORS_OPEN : 0) |
                        (launch->streams[0] < 0 ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
    gint64 start = g_get_monotonic_time();

    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "tcgprof-keeper");
    signal(SIGCHLD, SIG_DFL);
    if (!g_spawn_async_with_fds(spec->directory, launch->argv, launch->environment, flags,
                                prepare_command, &(Preparation){signal_mask, launch->channel},
                                &started.pid, launch->streams[0], launch->streams[1],
                                launch->streams[2], &error)) {
        g_strlcpy(started.why, error->message, sizeof(started.why));
    }
    /* The command stays in our group, for the terminal. The supervisor must outlive the group. */
    setpgid(0, 0);
    message_send(socket, &started, sizeof(started));

    Child child = {.pid = started.pid};
    watch_over(&child, socket, spec->timeout_seconds, start);
    message_send(socket, &child.result, sizeof(child.result));
    for (int ignored; message_receive(socket, &ignored, sizeof(ignored));) {
    }
    remove_folder(folder);
    _exit(0);
}
