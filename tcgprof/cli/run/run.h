/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Running a command under the tool, repeatably. A run goes one way: launch.c prepares it,
 * supervisor.c sees it through, and collect.c gathers what it wrote.
 *
 * A Run is asynchronous, so several can go at once. It is finished when all its processes are. Its
 * temporary folder lasts until run_free(), which also kills whatever is left.
 */
#ifndef TCGPROF_RUN_RUN_H
#define TCGPROF_RUN_RUN_H

#include <stdio.h>

#include "run/inbox.h"
#include "run/supervisor.h"

/* Read-only outside run.c. */
typedef struct Run {
    char *folder; /* NULL unless launch_needs_folder() */
    Inbox *inbox;
    pid_t pid; /* of the command's first process */
    pid_t supervisor;
    int socket;
    gboolean is_finished;     /* run_wait_any() has returned it, and `result` is set */
    gboolean was_told_to_end; /* after --until */
    RunResult result;
} Run;

/* Fails if the tool, the program or the directory cannot be found. */
Run *run_start(const RunSpec *spec, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/*
 * Waits for one of `runs` to be finished, and returns its index; NULL entries are passed over.
 * Returns -1 after `timeout_ms` (negative for never), and may do so sooner.
 */
int run_wait_any(Run *const *runs, guint n_runs, int timeout_ms);

/*
 * To the first process, and once that has ended, SIGTERM to each that is left. The tool still sends
 * their profiles. With 0 the first gets nothing. SIGKILL goes to them all at once.
 */
void run_signal(const Run *run, int signal);

/* Of a finished run: fails if a text of --from, --until or --expect never appeared. */
gboolean run_check_script(const Run *run, GError **error);

/* What was written to STDOUT_FILENO or STDERR_FILENO under RUN_OUTPUT_CAPTURE. Never NULL. */
GBytes *run_output(const Run *run, int fd);

/*
 * The end of that standard error, or of the output if it is empty, as UTF-8. The caller frees it.
 */
char *run_last_words(const Run *run, gsize max_bytes);

/* Writes the captured output to `out`, and then the captured standard error to ours. */
void run_show_output(const Run *run, FILE *out);

/* A new temporary folder. The caller frees the path. */
char *run_make_folder(GError **error);

/* Whether the disk that holds the run's captured output and TMPDIR is full. */
gboolean run_lacks_room(const Run *run);
#define RUN_LACKS_ROOM                                                                           \
    "the disk of TMPDIR, where the command's output goes, is full: make room, or set TMPDIR to " \
    "another folder"

#endif
