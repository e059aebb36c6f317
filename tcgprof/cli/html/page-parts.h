/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The parts of the page's document, named as in page/data.js. Each json_t returned is a new
 * reference. A part that leaves something out to keep the page small says so with page_omit().
 */
#ifndef TCGPROF_HTML_PAGE_PARTS_H
#define TCGPROF_HTML_PAGE_PARTS_H

#include "compare/compare.h"
#include "html/page-spec.h"
#include "report/sampled.h"
#include "stacks/stacks.h"
#include "table/table.h"

/* One function across the runs, as `top --by function` or `diff` has it. */
typedef struct PageFunction {
    const char *name;
    const Group *group; /* in the last run that has it */
    const Match *match; /* or NULL */
    GPtrArray *parts;   /* Function: all that it stands for in the last run; may be empty */
    Count self[STACKS_MAX_PROFILES];
    Count direct[STACKS_MAX_PROFILES]; /* with a guest function's helpers */
    Count inclusive[STACKS_MAX_PROFILES];
    Count calls[STACKS_MAX_PROFILES];
    Count self_time[STACKS_MAX_PROFILES]; /* these two are 0 unless Time is shown beside Ir */
    Count inclusive_time[STACKS_MAX_PROFILES];
    Count weight; /* its largest inclusive cost */
    json_t *json; /* its FunctionInfo, or NULL if the page has no room for it */
    guint index;  /* in Subject.functions, and so of that */
} PageFunction;

/* What a report is about, and what has been said so far. */
typedef struct Subject {
    Profile *const *profiles;
    guint n_profiles;
    guint n_sharing; /* how many reports share the page's room */
    PageSpec spec;   /* page_report() gives it an event, which every profile has */

    Sampling sampling; /* of the event */
    Sampling time;     /* its period is 0 unless Time is shown beside Ir */
    json_t *json;      /* the ProfileReport */

    /* page_index_functions() fills these. */
    Grouping *grouping;     /* BY_FUNCTION, of one profile; or NULL */
    Comparison *comparison; /* BY_FUNCTION, of several; or NULL */
    GPtrArray *functions;   /* PageFunction, by inclusive cost from the largest */
    guint n_linked;         /* how many of them the page has room for */
    PageFunction **by_index[STACKS_MAX_PROFILES]; /* for each run, beside its Profile.functions */
    Arena arena;                                  /* holds those two */

    /* page_tables() fills this, for each key with a table: Key -> (a Group's key -> its Row). */
    GHashTable *rows;
} Subject;

/* Only the first four fields of `subject` are given. Fails if a profile lacks the event. */
json_t *page_report(Subject *subject, GError **error);

/* Writes the page around a document, which it releases. */
void page_write(json_t *document, FILE *out);

/* Adds a sentence to a list, unless it is there. */
void page_say(json_t *object, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define page_warn(subject, ...) page_say((subject)->json, "warnings", __VA_ARGS__)
#define page_note(function, ...) page_say((function)->json, "notes", __VA_ARGS__)

/* As in "Of 70,000 stacks, the page has the 60,000 costliest. ADVICE". Silent if all are kept. */
void page_omit(Subject *subject, guint n_all, const char *what, guint n_kept, const char *advice);

void page_add_warnings(json_t *table, const Grouping *grouping);

/* Whether a grouping's rows are to have Time beside Ir. */
gboolean page_has_time(const Subject *subject, const Grouping *grouping);

/* Whether it stands for all the functions of an object that were not matched. */
gboolean page_function_is_many(const PageFunction *function);

void page_index_functions(Subject *subject);
json_t *page_functions(Subject *subject);
json_t *page_calls(Subject *subject); /* after page_functions(), as is the next */
void page_add_code(Subject *subject);

/* JSON's null if a profile has none. `in_phases` begins each stack where its phase does. */
json_t *page_stacks(Subject *subject, gboolean in_phases);

json_t *page_tables(Subject *subject);

/* Two keys that go together. */
typedef struct KeyPair {
    const Key *by;  /* both, joined */
    guint room;     /* for so many rows; 0 if the page is to do without it */
    guint64 effort; /* of grouping by it */
} KeyPair;

/* Every KeyPair of the report's tables, the least effort first. */
GArray *page_key_pairs(const Subject *subject);

/* Gives the report its `crossings` and their `values`, after page_tables(). */
void page_add_crossings(Subject *subject);

/* JSON's null unless there is one profile, with several intervals. */
json_t *page_timeline(const Subject *subject);

/*
 * Gives guest functions (PageFunction) their generated code, with the texts of their Annotations.
 */
void page_add_blocks(Subject *subject, const GPtrArray *functions, const GPtrArray *annotations);

/*
 * A Table with the titled columns of `table`, but for the page's own rank and percentages. It has
 * the rows at `indexes` (guint), or all for NULL. The costs of `event`, if any, get their shares.
 */
json_t *page_table_from(const Table *table, const char *key, const char *event,
                        const GArray *indexes);

/* A Cell with this text, which leads to the function if the page has room for it. */
json_t *page_reference(const Subject *subject, const Function *function, const char *text);

/* The same for a group's name, which leads to its function, line or TB if it is one. */
json_t *page_group_name(const Subject *subject, const Key *by, const Group *group,
                        const char *text);

/* What a Block is known by. */
json_t *page_block_id(const Tb *tb);

/* Lists in `json`, if any, the stripped builds that may have this among their unmatched rest. */
void page_mark_unknown(const Subject *subject, json_t *json, const Change *change);

/* A PerRun. */
json_t *page_per_run(const Subject *subject, const Count *counts);

/* "old", "new", "[3]", or "" if there is one. */
json_t *page_run_label(const Subject *subject, guint run);

/* The index of the report's event in a run's profile. */
static inline int page_event(const Subject *subject, guint run)
{
    return profile_event(subject->profiles[run], subject->spec.event);
}

/* The index of Time there, if it is shown beside Ir; or -1. */
static inline int page_time(const Subject *subject, guint run)
{
    return subject->time.period ? time_beside(subject->profiles[run], page_event(subject, run))
                                : -1;
}

/* One of `costs`, or 0 for the index -1. */
static inline Count cost_at(const Count *costs, int event)
{
    return event < 0 ? 0 : costs[event];
}

/* The run whose profile has this function. */
static inline guint page_run_of(const Subject *subject, const Function *function)
{
    for (guint run = subject->n_profiles; run-- > 0;) {
        const GPtrArray *all = subject->profiles[run]->functions;
        if (function->index < all->len && all->pdata[function->index] == function) {
            return run;
        }
    }
    g_assert_not_reached();
}

static inline PageFunction *page_function(const Subject *subject, const Function *function)
{
    return subject->by_index[page_run_of(subject, function)][function->index];
}

static inline const Profile *page_last_profile(const Subject *subject)
{
    return subject->profiles[subject->n_profiles - 1];
}

/* How many of something this report may have, if one profile alone on a page may have `most`. */
static inline guint page_room(const Subject *subject, guint most)
{
    return most / subject->n_sharing / (1 + (subject->n_profiles - 1) / 4);
}

static inline json_t *json_count(Count count)
{
    return json_integer((json_int_t)count);
}

/* The array under `key`, which is made if it is new. The object owns it. */
static inline json_t *json_list(json_t *object, const char *key)
{
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    return json_object_get(object, key);
}

#endif
