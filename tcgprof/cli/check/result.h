/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What `check` found, and its reports. A Check owns its results, and they own their text, all of
 * which is printable.
 */
#ifndef TCGPROF_CHECK_RESULT_H
#define TCGPROF_CHECK_RESULT_H

#include "check/time-change.h"
#include "table/table.h"

typedef enum Verdict {
    VERDICT_FAILED,
    VERDICT_REGRESSED,
    VERDICT_INCOMPARABLE, /* it is counted in another way, or another environment may have caused
                             its rise */
    VERDICT_IMPROVED,
    VERDICT_NEW,
    VERDICT_MISSING, /* in the baseline, but not in the suite */
    VERDICT_OK,
    VERDICT_COUNT,
} Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

/* A helper, function, call stack, phase or label, such as a system call, that moved. */
typedef struct Cause {
    const char *kind;
    const char *name; /* in a Result, from g_intern_string() */
    Count old;
    Count new;
    gboolean old_is_bound; /* the baseline does not list it, so it cost at most `old` */
    Count old_calls;       /* these two are 0 for functions and phases */
    Count new_calls;
    Count units; /* as in its Result */
} Cause;

/* One of the two builds that a benchmark ran on. Either text can be NULL. */
typedef struct BuildResult {
    char *emulator; /* its path, if this check ran it */
    char *failure;  /* why its run does not count */
} BuildResult;

typedef struct Result {
    char *name;
    char *target;  /* or "" */
    char *command; /* as the suite gives it, or NULL */
    Verdict verdict;
    const char *event;         /* "Ir", or "Ir per unit" */
    const char *counted_event; /* "Ir" for both */
    Count units; /* if not 0, counts are of so many units of work, and reports divide them */
    char *limit;
    gboolean has_old;
    gboolean has_new;
    Count old; /* of `event`, without the phases that the limit leaves out */
    Count new;
    gboolean output_changed;
    char *problem; /* why it failed or has nothing to be compared with, or NULL */
    BuildResult old_build;
    BuildResult new_build;
    GPtrArray *differences; /* sentences: how the environment differs */
    GPtrArray *notes;       /* sentences: all else worth knowing */
    GArray *causes;         /* Cause: helpers and functions, largest rise first; labels; phases */
    char *explanation;      /* where the rise lies in the call tree, or NULL */
    char *old_profile;      /* the paths of kept profiles, or NULL */
    char *new_profile;
    TimePairs cpu_time; /* these two are empty unless it was timed */
    TimePairs elapsed_time;
} Result;

typedef struct Check {
    const char *suite;
    GPtrArray *results; /* Result, in the suite's order; the missing ones last */
} Check;

/* NAME@TARGET, or NAME if the target is "". The caller frees it. */
char *benchmark_label(const char *name, const char *target);

Result *result_new(const char *name, const char *target);
void result_free(Result *result);

/* Whether it keeps the check from passing. */
gboolean result_is_bad(const Result *result);

/* The caller frees these: "+0.52% regressed"; a sentence with the counts; "1 regressed, 6 ok". */
char *result_cell(const Result *result);
char *result_headline(const Result *result);
char *check_summary(const Check *check);

/* "+2.1% (+1.0% to +3.2%): slower". The caller frees it. */
char *time_change_text(const TimePairs *pairs);

guint check_count(const Check *check, Verdict verdict);

/*
 * Sentences, each once and with whom it is about: why rows are incomparable; and every other
 * difference and note. The arrays free their text.
 */
GPtrArray *check_obstacles(const Check *check);
GPtrArray *check_remarks(const Check *check);

/* Such as "+4.00 in each of 1,000 calls", or "". The caller frees it. */
char *cause_detail(const Cause *cause);

/* A count or a change as it is reported: whole, or for one of `units` if that is not 0. */
void table_add_amount(Table *table, Count count, Count units);
void table_add_change(Table *table, Count old, Count new, Count units);
char *amount_to_text(Count count, Count units); /* the caller frees it */

Table *result_causes_table(const Result *result);

/* A row for each benchmark that was timed. */
Table *check_times_table(const Check *check);

/* The reports. Write errors are left for ferror(). */
void check_write_text(const Check *check, FILE *out);
void check_write_markdown(const Check *check, FILE *out);
void check_write_csv(const Check *check, FILE *out);
void check_write_json(const Check *check, FILE *out);
void check_write_junit(const Check *check, FILE *out);
void check_write_github_benchmark(const Check *check, FILE *out);

#endif
