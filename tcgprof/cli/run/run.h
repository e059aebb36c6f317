/*
 * Running a command under the tool, repeatably.
 *
 * A Run is asynchronous, so several can go at once. Each has a temporary folder, which lasts until
 * run_free(). A supervisor process stands between us and the command: when the Run is freed, or we
 * die in any way, it kills every process that the command started and removes the folder. A run is
 * finished when all its processes are.
 *
 * The command sees a fixed PATH, our QEMU_* variables and the spec's own, and nothing else.
 * The tool gets --deterministic=full, --read-inline-info=yes and --trace-children=yes, then the
 * spec's options, which override them.
 */
#ifndef TCGPROF_RUN_RUN_H
#define TCGPROF_RUN_RUN_H

#include <sys/types.h>

#include "format/read.h"

typedef enum Runner {
    RUNNER_TCGPROF,
    RUNNER_CALLGRIND,
    RUNNER_NATIVE, /* no Valgrind, and so no profile */
} Runner;

typedef enum RunOutput {
    RUN_OUTPUT_INHERIT,   /* our standard input, output and error */
    RUN_OUTPUT_TO_STDERR, /* the same, but its output goes to our standard error */
    RUN_OUTPUT_CAPTURE,   /* no input; see run_output() */
} RunOutput;

/* Zero is a good default for all but `argv`. Lists end with NULL. Nothing here is kept. */
typedef struct RunSpec {
    const char *const *argv; /* argv[0] is looked up in our PATH, or is relative to `directory` */
    const char *const *tool_options;
    const char *const *environment; /* NAME=VALUE to set, or NAME to pass ours on */
    const char *directory;          /* NULL for ours */
    Runner runner;
    RunOutput output;
    double timeout_seconds; /* 0 for none; the run is then killed */
    gboolean vgdb;          /* listen at --vgdb-prefix=FOLDER/vgdb */
    gboolean own_tmpdir;    /* give it TMPDIR=FOLDER/tmp, since pinned runs pick the same names */
} RunSpec;

typedef struct Run Run;

typedef struct RunResult {
    int exit_status; /* as a shell gives it: 128 + N after signal N */
    int signal;      /* 0 unless the first process died of one */
    gboolean timed_out;
    double elapsed_seconds;
    double cpu_seconds;
} RunResult;

/* Fails if the tool, the program or the directory cannot be found. */
Run *run_start(const RunSpec *spec, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/*
 * Waits for one of `runs` to be finished, and returns its index; NULL entries are passed over.
 * Returns -1 after `timeout_ms` (negative for never), and may do so sooner if a signal arrives.
 */
int run_wait_any(Run *const *runs, guint n_runs, int timeout_ms);

/* NULL until run_wait_any() has returned this run. */
const RunResult *run_result(const Run *run);

pid_t run_pid(const Run *run); /* of the first process */
const char *run_folder(const Run *run);

/* Sends a signal to the first process. Unless it is SIGKILL, the tool still writes a profile. */
void run_signal(Run *run, int signal);

/* Kills every process of the run, which then finishes. */
void run_kill(Run *run);

/* What was written to STDOUT_FILENO or STDERR_FILENO under RUN_OUTPUT_CAPTURE. Never NULL. */
GBytes *run_output(const Run *run, int fd);

/*
 * The sum of all the files of a finished run, with the run's own ending. If there is none, the
 * error holds what Valgrind said.
 */
Profile *run_profile(const Run *run, ReadFlags flags, GError **error);

/* Saves that sum as one file, atomically. A run with only one file is saved byte for byte. */
gboolean run_save(const Run *run, const char *path, GError **error);

/* The path of `name` ("vgdb", say) in the tool's folder. The caller frees it. */
char *tool_folder_path(const char *name);

#endif
