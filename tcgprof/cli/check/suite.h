/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A suite: the benchmarks of one CSV file. A name and a target together identify a benchmark. */
#ifndef TCGPROF_CHECK_SUITE_H
#define TCGPROF_CHECK_SUITE_H

#include "check/limit.h"

#define SIZE_MARK "{size}"

typedef struct Benchmark {
    char *name;
    char *target; /* "" if the command runs as it is */
    char *label;  /* NAME@TARGET, or NAME */
    char **argv;
    char **script;  /* the tool's options for its columns from, until, expect and send */
    Count sizes[2]; /* if limit.units is not 0, each in turn stands for SIZE_MARK */
    Limit limit;
    int status; /* with which it should end, as a shell gives it */
    guint line;
} Benchmark;

/* "100 to 200", or NULL if it has no sizes. The caller frees it. */
char *benchmark_sizes(const Benchmark *benchmark);

typedef struct Suite {
    char *path;
    char *folder;          /* where its commands run */
    GPtrArray *benchmarks; /* Benchmark, in the file's order; never empty */
    GHashTable *by_label;
} Suite;

/* `limit` supplies whatever a row's own limit does not say. */
Suite *suite_read(const char *path, const Limit *limit, GError **error);

/* One row, in the current folder. If `argv` begins with a QEMU, its name gives the row's target. */
Suite *suite_of_command(char *const *argv, const Limit *limit);
void suite_free(Suite *suite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* Which benchmarks to run. Zero selects all. */
typedef struct Subset {
    char **patterns; /* with * and ?, for a name, a target or a label */
    guint shard;     /* from 1 to n_shards */
    guint n_shards;
} Subset;

/* Reads "I/N". */
gboolean subset_parse_shard(Subset *subset, const char *text, GError **error);

/* Whether the patterns, if there are any, select this name and target. */
gboolean subset_matches(const Subset *subset, const char *name, const char *target);

/*
 * The chosen benchmarks, which the suite still owns. A pattern that matches nothing is an error,
 * but a shard may be empty.
 */
GPtrArray *suite_select(const Suite *suite, const Subset *subset, GError **error);

#endif
