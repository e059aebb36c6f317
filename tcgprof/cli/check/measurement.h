/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What `check` remembers of one run of a benchmark. Each Entry is one row of a baseline.
 * A Measurement owns its entries, and a MeasurementSet its measurements.
 */
#ifndef TCGPROF_CHECK_MEASUREMENT_H
#define TCGPROF_CHECK_MEASUREMENT_H

#include "check/limit.h"

/* What an entry's item is. The kinds before ENTRY_RUN have costs, and the others have text. */
typedef enum EntryKind {
    ENTRY_TOTAL,    /* "" */
    ENTRY_PHASE,    /* a phase */
    ENTRY_FALL,     /* "total" or a phase: by how much it is cheaper in the larger of two sizes */
    ENTRY_HELPER,   /* a helper, with its inclusive cost */
    ENTRY_FUNCTION, /* a function, with its self cost; its text lists its main phases */
    ENTRY_CAUSE,    /* "KIND LABEL", such as "syscall getpid" */
    ENTRY_STACK,    /* a call stack, with its inclusive cost: see outline.h */
    ENTRY_UNLISTED, /* "helper", "function" or "cause": none that was left out cost more than this
                     */
    ENTRY_RUN,      /* one of the RUN_ items */
    ENTRY_SETUP,    /* a key of the profile's setup */
    ENTRY_KIND_COUNT,
} EntryKind;

#define RUN_COMMAND "command"
#define RUN_GUEST "guest"     /* a digest of the guest's code; see intake.c */
#define RUN_OUTPUT "output"   /* a digest of the standard output */
#define RUN_NOISE "noise"     /* why the counts may not repeat */
#define RUN_WARNING "warning" /* the first of the profile's cautions */
#define RUN_FAILURE "failure" /* why the run does not count */
#define RUN_CAUSES "causes"   /* the kinds of cause that the run could tell */
#define RUN_SIZES "sizes"     /* "100 to 300": all counts are the larger run's less the smaller's */
#define RUN_STDERR "stderr"   /* what a failed run said last */

#define SETUP_PROGRAM "program"

/* Beside the profile's own keys: the suite's real folder, if the command saw that path. */
#define SETUP_FOLDER "folder"

extern const char *const entry_kind_names[ENTRY_KIND_COUNT];

typedef struct Entry {
    char *text;
    Count calls;
    Count costs[EVENT_COUNT];
} Entry;

typedef struct Measurement {
    char *name;
    char *target;
    gboolean is_against;              /* of the build given to --against */
    guint events;                     /* a bit for each event that was counted */
    guint line;                       /* its first, if it came from a file */
    GTree *entries[ENTRY_KIND_COUNT]; /* item -> Entry */
} Measurement;

static inline gboolean entry_kind_has_ir_only(EntryKind kind)
{
    return kind == ENTRY_CAUSE || kind == ENTRY_STACK;
}

static inline gboolean entry_kind_has_calls(EntryKind kind)
{
    return kind == ENTRY_HELPER || entry_kind_has_ir_only(kind);
}

Measurement *measurement_new(const char *name, const char *target, gboolean is_against);
void measurement_free(Measurement *measurement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Measurement, measurement_free)

/* NULL if there is none. */
const Entry *measurement_find(const Measurement *measurement, EntryKind kind, const char *item);
const char *measurement_text(const Measurement *measurement, EntryKind kind, const char *item);

/* Finds the entry, or adds it with no cost. */
Entry *measurement_entry(Measurement *measurement, EntryKind kind, const char *item);

/* Keeps a printable copy of `text`. */
void measurement_set_text(Measurement *measurement, EntryKind kind, const char *item,
                          const char *text);

/* No count goes below zero. `part` may be NULL. */
void entry_subtract(Entry *entry, const Entry *part);

/* Leaves out the helpers, functions and causes that are too cheap to belong in a baseline. */
void measurement_prune(Measurement *measurement);

/* A baseline lists the entries of this kind whose Ir is more than this. */
Count measurement_threshold(const Measurement *measurement, EntryKind kind);

/* The Ir that a cost is large or small beside: the total, but for any phases that fell. */
Count measurement_scale(const Measurement *measurement);

/* Whether `limit` leaves out all of a function's main phases. */
gboolean measurement_excludes(const Measurement *measurement, const Limit *limit,
                              const char *function);

/* The count that `limit` is about. */
Count measurement_count(const Measurement *measurement, const Limit *limit);

/* Keys and values are both the Measurement, sorted by name, target and build. */
typedef GTree MeasurementSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MeasurementSet, g_tree_unref)

MeasurementSet *measurement_set_new(void);
Measurement *measurement_set_find(MeasurementSet *set, const char *name, const char *target,
                                  gboolean is_against);

/* Takes `measurement` over, in place of any earlier one of the same benchmark and build. */
void measurement_set_add(MeasurementSet *set, Measurement *measurement);

#endif
