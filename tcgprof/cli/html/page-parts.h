/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The parts of the page's document, named as in page/data.js. Each json_t returned is a new
 * reference. A part that leaves something out to keep the page small says so with page_omit().
 */
#ifndef TCGPROF_HTML_PAGE_PARTS_H
#define TCGPROF_HTML_PAGE_PARTS_H

#include "compare/compare.h"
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
    Count weight; /* its largest inclusive cost */
    json_t *json; /* its FunctionInfo, or NULL if the page has no room for it */
    guint index;  /* in Subject.functions, and so of that */
} PageFunction;

/* What a report is about, and what has been said so far. Every profile has Ir. */
typedef struct Subject {
    Profile *const *profiles;
    guint n_profiles;
    guint n_sharing; /* how many reports share the page's room */
    const char *const *source_folders;

    const Key *asked; /* by --by, or NULL */
    json_t *json;     /* the ProfileReport */

    /* page_index_functions() fills these. */
    Grouping *grouping;     /* BY_FUNCTION, of one profile; or NULL */
    Comparison *comparison; /* BY_FUNCTION, of several; or NULL */
    GPtrArray *functions;   /* PageFunction, by inclusive cost from the largest */
    PageFunction **by_index[STACKS_MAX_PROFILES]; /* for each run, beside its Profile.functions */
    Arena arena;                                  /* holds those two */
} Subject;

/* Only the first five fields of `subject` are given. */
json_t *page_report(Subject *subject);

/* Adds a sentence to a list, unless it is there. */
void page_say(json_t *object, const char *key, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define page_warn(subject, ...) page_say((subject)->json, "warnings", __VA_ARGS__)
#define page_note(function, ...) page_say((function)->json, "notes", __VA_ARGS__)

/* As in "Of 70,000 stacks, the page has the 60,000 costliest. ADVICE". Silent if all are kept. */
void page_omit(Subject *subject, guint n_all, const char *what, guint n_kept, const char *advice);

/* Whether it stands for all the functions of an object that were not matched. */
gboolean page_function_is_many(const PageFunction *function);

void page_index_functions(Subject *subject);
json_t *page_functions(Subject *subject);
json_t *page_calls(Subject *subject); /* after page_functions(), as is the next */
void page_add_code(Subject *subject);

/* JSON's null if a profile has none. `in_phases` begins each stack where its phase does. */
json_t *page_stacks(Subject *subject, gboolean in_phases);

json_t *page_tables(Subject *subject);

/* JSON's null unless there is one profile, with several intervals. */
json_t *page_timeline(const Subject *subject);

/* What the rows of `table` open into. `groups` has one for each profile, or NULL. */
void page_add_pieces(const Subject *subject, json_t *table, json_t *row, const Key *by,
                     const Group *const *groups);

/*
 * Gives guest functions (PageFunction) their generated code, with the texts of their Annotations.
 */
void page_add_blocks(Subject *subject, const GPtrArray *functions, const GPtrArray *annotations);

/* A Table with the titled columns of `table`, but for the page's own rank and percentages. */
json_t *page_table_from(const Table *table, const char *key);

json_t *page_column(const char *title, const char *type);

/* "old", "new", "[3]", or "" if there is one. */
json_t *page_run_label(const Subject *subject, guint run);

static inline PageFunction *page_function(const Subject *subject, const Function *function)
{
    for (guint run = 0; run < subject->n_profiles; run++) {
        const GPtrArray *all = subject->profiles[run]->functions;
        if (function->index < all->len && all->pdata[function->index] == function) {
            return subject->by_index[run][function->index];
        }
    }
    g_assert_not_reached();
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

/* For sorting: what moved most from the first run to the last, and then what costs most there. */
static inline int page_order(const Count *a, const Count *b, guint last)
{
    int order =
        count_order(ABS((gint64)b[last] - (gint64)b[0]), ABS((gint64)a[last] - (gint64)a[0]));

    return order ? order : count_order(b[last], a[last]);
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
