/*
 * The keeper: a process between us and a command, which sees to it that the command's processes
 * and its temporary folder do not outlive us, even if we are killed with SIGKILL.
 *
 * It adopts every orphan of the command, and reports over a socket. When that socket closes, it
 * kills whatever is left, removes the folder and exits. We must have only one thread, since the
 * keeper is a fork that goes on using GLib.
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

typedef struct Keeper {
    pid_t pid;
    pid_t command_pid;
    int socket; /* readable once every process of the command has ended */
} Keeper;

/* Call keeper_stop() even if this fails. */
gboolean keeper_start(Keeper *keeper, const Launch *launch, GError **error);

/* Blocks until the socket is readable. */
RunResult keeper_result(const Keeper *keeper);

/* SIGKILL goes to every process, and another signal to the first. */
void keeper_signal(const Keeper *keeper, int signal);

/* Returns when the processes and the folder are gone. */
void keeper_stop(Keeper *keeper);

void remove_folder(const char *path);

#endif
