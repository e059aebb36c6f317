/*
 * The supervisor: a process between us and a command, which sees to it that the command's processes
 * and its temporary folder do not outlive us, even if we are killed with SIGKILL.
 *
 * It adopts every orphan of the command, and reports over a socket. When that socket closes, it
 * kills whatever is left, removes the folder and exits. We must have only one thread, since the
 * supervisor is a fork that goes on using GLib.
 */
#ifndef TCGPROF_RUN_SUPERVISOR_H
#define TCGPROF_RUN_SUPERVISOR_H

#include "run/run.h"

typedef struct Launch {
    char **argv; /* argv[0] is a path */
    char **environment;
    const char *directory; /* or NULL */
    int streams[3];        /* standard input, output and error; -1 for ours */
    gboolean keeps_other_fds;
    double timeout_seconds;
    const char *folder;
} Launch;

typedef struct Supervisor {
    pid_t pid;
    pid_t command_pid;
    int socket; /* readable once every process of the command has ended */
} Supervisor;

/* Call keeper_stop() even if this fails. */
gboolean supervisor_start(Supervisor *supervisor, const Launch *launch, GError **error);

/* Blocks until the socket is readable. */
RunResult supervisor_result(const Supervisor *supervisor);

/* SIGKILL goes to every process, and another signal to the first. */
void supervisor_signal(const Supervisor *supervisor, int signal);

/* Returns when the processes and the folder are gone. */
void supervisor_stop(Supervisor *supervisor);

void remove_folder(const char *path);

#endif
