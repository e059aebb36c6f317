/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The first step of a run: from what is asked for to a folder, a command line, an environment and
 * three streams.
 *
 * By default the command sees only a fixed PATH, our QEMU_* variables and the spec's own.
 * The tool gets --read-inline-info=yes, --causes=yes and --trace-children=yes, then the spec's
 * options, which override them.
 */
#ifndef TCGPROF_RUN_LAUNCH_H
#define TCGPROF_RUN_LAUNCH_H

#include <glib.h>

/* What Callgrind's files in a run's folder start with. */
#define RUN_PROFILE_NAME "profile"

typedef enum Runner {
    RUNNER_TCGPROF,
    RUNNER_CALLGRIND,
    RUNNER_NATIVE, /* no Valgrind, and so no profile */
} Runner;

typedef enum RunOutput {
    RUN_OUTPUT_INHERIT,   /* our standard input, output and error */
    RUN_OUTPUT_TO_STDERR, /* the same, but its output goes to our standard error */
    RUN_OUTPUT_CAPTURE,   /* see run_output() */
} RunOutput;

typedef enum Vgdb {
    VGDB_NONE,
    VGDB_OURS,  /* listen at --vgdb-prefix=FOLDER/vgdb */
    VGDB_USERS, /* listen where the user's plain `vgdb` looks */
} Vgdb;

/* Zero is a good default for all but `argv`. Lists end with NULL. Nothing here is kept. */
typedef struct RunSpec {
    const char *const *argv; /* argv[0] is looked up in our PATH, or is relative to `directory` */
    const char *const *tool_options;
    const char *const *environment; /* NAME=VALUE to set, or NAME to pass ours on */
    gboolean inherits_environment;  /* those are added to all of ours */
    const char *directory;          /* NULL for ours */
    Runner runner;
    RunOutput output;
    const char *input;      /* with RUN_OUTPUT_CAPTURE: a file for it to read, or NULL for none */
    double timeout_seconds; /* 0 for none; the run is then killed */
    Vgdb vgdb;
    gboolean own_tmpdir; /* give it TMPDIR=FOLDER/tmp, since pinned runs pick the same names */
} RunSpec;

typedef struct Launch {
    char **argv; /* argv[0] is a path */
    char **environment;
    int channel;    /* which the command inherits, or -1. It is not ours to close */
    int streams[3]; /* standard input, output and error; -1 for ours */
} Launch;

/* `launch` starts as LAUNCH_EMPTY. */
#define LAUNCH_EMPTY              \
    {                             \
        .streams = { -1, -1, -1 } \
    }
/* The tool's option for running foreign programs with the QEMUs at a path. The caller frees it. */
char *launch_qemu_option(const char *place);

#define SCRIPT_OPTIONS "from|until|expect|send"

/* The first of the tool's options whose name matches a regular expression, or NULL. */
const char *launch_find_option(const RunSpec *spec, const char *names);

/* Whether such a run needs a temporary folder. */
gboolean launch_needs_folder(const RunSpec *spec);

/* `channel` is the socket for the tool. */
gboolean launch_prepare(Launch *launch, const RunSpec *spec, const char *folder, int channel,
                        GError **error);
void launch_clear(Launch *launch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, launch_clear)

/* The caller frees these: where a stream is captured; and `name`, such as "vgdb", by the tool. */
char *launch_output_path(const char *folder, int fd);
char *tool_folder_path(const char *name);

#endif
