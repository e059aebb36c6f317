/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The supervisor: a process between us and a command, which sees to it that the command's processes
 * and its temporary folder do not outlive us, even if we are killed with SIGKILL.
 *
 * It adopts every orphan of the command. Over a socket it sends a Started and then a RunResult, and
 * takes signal numbers. When that socket closes, it kills whatever is left, removes the folder and
 * exits. We must have only one thread, since it is a fork that goes on using GLib.
 */
#ifndef TCGPROF_RUN_SUPERVISOR_H
#define TCGPROF_RUN_SUPERVISOR_H

#include <signal.h>

#include "run/launch.h"

typedef struct Started {
    pid_t pid; /* 0 if the command could not be started */
    char why[512];
} Started;

typedef struct RunResult {
    int exit_status; /* as a shell gives it: 128 + N after signal N */
    int signal;      /* 0 unless the first process died of one */
    gboolean
        has_survivors; /* the first process has ended and others have not, so another follows */
    gboolean timed_out;
    double elapsed_seconds;
    double cpu_seconds;
} RunResult;

/* The life of a fork that has every signal blocked. The command gets `signal_mask`. */
G_GNUC_NORETURN void supervise(const Launch *launch, const RunSpec *spec, const char *folder,
                               int socket, sigset_t *signal_mask);

/* For both ends of the socket. */
gboolean message_receive(int socket, void *message, gsize bytes);
void message_send(int socket, const void *message, gsize bytes);

/* `path` can be NULL. */
void remove_folder(const char *path);

#endif
