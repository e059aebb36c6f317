/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/match.h"

#include <string.h>

#include "base/text.h"
#include "names/names.h"
#include "names/pairs.h"
#include "names/shifts.h"

struct Matching {
    GPtrArray *matches;
    GHashTable *by_function; /* Function -> Match */
    GHashTable *names;       /* a nameless Function, matched or not -> its name by where it hangs */
    GHashTable *n_callees;   /* the start of such a name -> the last number that it was given */
    GHashTable *hidden;      /* a set of Function: see matching_hides() */
    GHashTable *partial;     /* Function -> name: see matching_partial_name() */
    GHashTable *stripped;    /* a set of Profile */
    GHashTable *shifts;      /* Profile -> LineShifts, if it is of another build than the last */
    GStringChunk *strings;
    guint n_profiles;
};

gboolean profiles_share_build(const Profile *a, const Profile *b)
{
    return g_strcmp0(profile_setting(a, "program"), profile_setting(b, "program")) == 0;
}

/* A chain may stop short at a symbol, which goes on by name, or where the function is new or gone.
 */
static gboolean may_end_at(const Function *function, const Partner *beyond, Match *match)
{
    gboolean is_sure = !beyond || beyond[function->index].is_absent;

    match->is_whole &= is_sure;
    return is_sure || !function_is_unnamed(function);
}

/* `next[i]` and `previous[i]` have the partners of profile i's functions, and are NULL at the ends.
 */
static void add_chain(Matching *matching, Partner *const *previous, Partner *const *next,
                      guint first, const Function *function)
{
    g_autofree Match *match = g_malloc0(sizeof(Match) + matching->n_profiles * sizeof(Function *));
    gboolean has_unnamed = FALSE;
    gboolean has_two_names = FALSE; /* so one of its pairs is wrong */
    guint end = first;

    for (; function; end++) {
        match->functions[end] = function;
        has_unnamed |= function_is_unnamed(function);
        if (!function_is_unnamed(function)) {
            g_autofree char *name = portable_name(function->name);
            has_two_names |= match->name && !g_str_equal(match->name, name);
            match->name = g_string_chunk_insert_const(matching->strings, name);
        }
        function = next[end] ? next[end][function->index].function : NULL;
    }
    match->is_whole = TRUE;
    for (guint i = first; matching->n_profiles > 2 && match->name && !has_two_names && i < end;
         i++) {
        g_hash_table_insert(matching->partial, (gpointer)match->functions[i],
                            (gpointer)match->name);
    }
    if (has_unnamed && !has_two_names &&
        may_end_at(match->functions[first], previous[first], match) &&
        may_end_at(match->functions[end - 1], next[end - 1], match)) {
        for (guint i = first; i < end; i++) {
            g_hash_table_insert(matching->by_function, (gpointer)match->functions[i], match);
        }
        g_ptr_array_add(matching->matches, g_steal_pointer(&match));
    }
}

/* For each function, the phase that its costliest stack enters with it, or else PHASE_NONE. */
static Phase *phases_begun(const Profile *profile)
{
    Phase *phases = g_new(Phase, profile->functions->len);
    g_autofree Count *most = g_new0(Count, profile->functions->len);

    for (guint i = 0; i < profile->functions->len; i++) {
        phases[i] = PHASE_NONE;
    }
    FOREACH (const Context, context, profile->contexts) {
        guint index = context->function->index;
        if (context->inclusive[0] > most[index]) {
            most[index] = context->inclusive[0];
            phases[index] = context->parent && context->parent->phase != context->phase
                                ? context->phase
                                : PHASE_NONE;
        }
    }
    return phases;
}

static const Function *main_caller(const Function *function)
{
    const Call *most = NULL;

    FOREACH (const Call, call, function->callers) {
        if (call->caller != function && (!most || call->inclusive[0] > most->inclusive[0])) {
            most = call;
        }
    }
    return most ? most->caller : NULL;
}

/* NULL for a function that has no symbol, no lent name, and no name by where it hangs yet. */
static const char *known_name(Matching *matching, const Function *function)
{
    const Match *match = matching_find(matching, function);

    if (!function_is_unnamed(function)) {
        g_autofree char *name = portable_name(function->name);
        return g_string_chunk_insert_const(matching->strings, name);
    }
    return match && match->name ? match->name : g_hash_table_lookup(matching->names, function);
}

/* A function that begins a phase hangs from it, which says more than a long path from main. */
static void name_by_caller(Matching *matching, const Function *function, Phase begun)
{
    Match *match = g_hash_table_lookup(matching->by_function, function);
    const Function *caller = begun == PHASE_NONE ? main_caller(function) : NULL;
    const char *above = caller ? known_name(matching, caller) : NULL;
    g_autofree char *start =
        begun != PHASE_NONE ? g_strdup_printf("(%s) > callee ", phase_names[begun])
        : !above            ? g_strdup(NAME_ROOT " > callee ")
                 : g_strconcat(above, strstr(above, " > callee ") ? "." : " > callee ", NULL);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(matching->n_callees, start)) + 1;
    g_autofree char *name = g_strdup_printf("%s%u", start, number);
    char *kept = g_string_chunk_insert(matching->strings, name);

    g_hash_table_insert(matching->n_callees, g_steal_pointer(&start), GUINT_TO_POINTER(number));
    g_hash_table_insert(matching->names, (gpointer)function, kept);
    if (match) {
        match->name = kept;
    }
}

static void name_functions(Matching *matching, const Profile *profile)
{
    g_autofree Phase *begun = phases_begun(profile);
    g_autoptr(GPtrArray) functions = functions_by_cost(profile, function_is_unnamed);
    g_autoptr(GPtrArray) path = g_ptr_array_new();

    FOREACH (const Function, function, functions) {
        for (const Function *up = function;
             up && !known_name(matching, up) && !g_ptr_array_find(path, up, NULL);
             up = begun[up->index] == PHASE_NONE ? main_caller(up) : NULL) {
            g_ptr_array_add(path, (gpointer)up);
        }
        while (path->len > 0) {
            const Function *outermost = g_ptr_array_steal_index(path, path->len - 1);
            name_by_caller(matching, outermost, begun[outermost->index]);
        }
    }
}

/* The names of a profile's functions and objects; or NULL if it is not stripped, and so has all. */
static GHashTable *names_if_stripped(Matching *matching, const Profile *profile)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    Count unnamed = 0;

    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit) {
            continue;
        }
        const char *name = known_name(matching, function);
        g_hash_table_add(names, (gpointer)(name ? name : NAME_ROOT));
        g_hash_table_add(names, (gpointer)text_basename(function->object));
        if (function_is_unnamed(function) && function->object == profile->program_object) {
            unnamed = count_sum(unnamed, function->self[0]);
        }
    }
    /* Even with symbols a program has a few stubs without. */
    return unnamed > profile->totals[0] / 100 ? g_steal_pointer(&names) : NULL;
}

/* Adds to `doubtful` the names in `profile` that the build with `names` may have without a symbol.
 */
static void find_doubtful(Matching *matching, const Profile *profile, const Partner *towards,
                          GHashTable *names, GHashTable *doubtful)
{
    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit || function->is_helper) {
            continue;
        }
        const Match *match = matching_find(matching, function);
        const char *name = known_name(matching, function);
        /* A static program holds what another takes from a library. */
        gboolean is_in_program = function->object == profile->program_object ||
                                 !g_hash_table_contains(names, text_basename(function->object));
        if (name && is_in_program && !g_hash_table_contains(names, name) &&
            !(match ? match->is_whole : towards[function->index].is_absent)) {
            g_hash_table_add(doubtful, (gpointer)name);
        }
    }
}

static gboolean is_sure(gpointer function G_GNUC_UNUSED, gpointer name, gpointer doubtful)
{
    return !g_hash_table_contains(doubtful, name);
}

static void hide_doubtful(Matching *matching, Profile *const *profiles, Partner *const *previous,
                          Partner *const *next)
{
    g_autoptr(GHashTable) doubtful = g_hash_table_new(NULL, NULL); /* of interned names */

    for (guint stripped = 0; stripped < matching->n_profiles; stripped++) {
        g_autoptr(GHashTable) names = names_if_stripped(matching, profiles[stripped]);
        if (names) {
            g_hash_table_add(matching->stripped, profiles[stripped]);
        }
        for (guint i = 0; names && i < matching->n_profiles; i++) {
            if (i != stripped) {
                find_doubtful(matching, profiles[i], i < stripped ? next[i] : previous[i], names,
                              doubtful);
            }
        }
    }
    for (guint i = 0; i < matching->n_profiles; i++) {
        FOREACH (const Function, function, profiles[i]->functions) {
            if (!function->is_jit &&
                g_hash_table_contains(doubtful, known_name(matching, function))) {
                g_hash_table_add(matching->hidden, (gpointer)function);
                g_hash_table_remove(matching->by_function, function);
            }
        }
    }
    g_hash_table_foreach_remove(matching->partial, is_sure, doubtful);
    for (guint i = matching->matches->len; i-- > 0;) {
        if (g_hash_table_contains(doubtful, ((const Match *)matching->matches->pdata[i])->name)) {
            g_ptr_array_remove_index_fast(matching->matches, i);
        }
    }
}

static Count largest_cost(const Match *match, guint n_profiles)
{
    Count most = 0;

    for (guint i = 0; i < n_profiles; i++) {
        most = MAX(most, match->functions[i] ? match->functions[i]->self[0] : 0);
    }
    return most;
}

static int compare_matches(gconstpointer first, gconstpointer second, gpointer n_profiles)
{
    const Match *a = *(Match *const *)first;
    const Match *b = *(Match *const *)second;
    int order =
        count_order(largest_cost(b, *(guint *)n_profiles), largest_cost(a, *(guint *)n_profiles));

    return order ? order : strcmp(a->name, b->name);
}

Matching *matching_new(Profile *const *profiles, guint n_profiles)
{
    g_autofree Partner **previous = g_new0(Partner *, n_profiles);
    g_autofree Partner **next = g_new0(Partner *, n_profiles);
    gboolean spans_builds = FALSE;

    for (guint i = 1; i < n_profiles; i++) {
        spans_builds |= !profiles_share_build(profiles[0], profiles[i]);
    }
    if (!spans_builds) {
        return NULL;
    }
    Matching *matching = g_new(Matching, 1);
    *matching = (Matching){
        .matches = g_ptr_array_new_with_free_func(g_free),
        .by_function = g_hash_table_new(NULL, NULL),
        .names = g_hash_table_new(NULL, NULL),
        .n_callees = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .hidden = g_hash_table_new(NULL, NULL),
        .partial = g_hash_table_new(NULL, NULL),
        .stripped = g_hash_table_new(NULL, NULL),
        .shifts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)line_shifts_free),
        .strings = g_string_chunk_new(4096),
        .n_profiles = n_profiles,
    };
    for (guint i = 1; i < n_profiles; i++) {
        pair_functions(profiles[i - 1], profiles[i], &next[i - 1], &previous[i]);
        if (!profiles_share_build(profiles[i - 1], profiles[n_profiles - 1])) {
            g_hash_table_insert(matching->shifts, profiles[i - 1],
                                line_shifts_new(profiles[i - 1], profiles[n_profiles - 1]));
        }
    }
    for (guint i = 0; i < n_profiles; i++) {
        FOREACH (const Function, function, profiles[i]->functions) {
            if (!function->is_jit && (!previous[i] || !previous[i][function->index].function)) {
                add_chain(matching, previous, next, i, function);
            }
        }
    }
    hide_doubtful(matching, profiles, previous, next);
    /* The latest build gives the names. */
    for (guint i = n_profiles; i-- > 0;) {
        name_functions(matching, profiles[i]);
        g_free(previous[i]);
        g_free(next[i]);
    }
    g_ptr_array_sort_with_data(matching->matches, compare_matches, &n_profiles);
    return matching;
}

void matching_free(Matching *matching)
{
    g_ptr_array_unref(matching->matches);
    g_hash_table_unref(matching->by_function);
    g_hash_table_unref(matching->names);
    g_hash_table_unref(matching->n_callees);
    g_hash_table_unref(matching->hidden);
    g_hash_table_unref(matching->partial);
    g_hash_table_unref(matching->stripped);
    g_hash_table_unref(matching->shifts);
    g_string_chunk_free(matching->strings);
    g_free(matching);
}

const Match *matching_find(const Matching *matching, const Function *function)
{
    return matching && !function->is_jit ? g_hash_table_lookup(matching->by_function, function)
                                         : NULL;
}

gboolean matching_hides(const Matching *matching, const Function *function)
{
    return matching && !function->is_jit && g_hash_table_contains(matching->hidden, function);
}

const char *matching_partial_name(const Matching *matching, const Function *function)
{
    return matching ? g_hash_table_lookup(matching->partial, function) : NULL;
}

gboolean matching_is_stripped(const Matching *matching, const Profile *profile)
{
    return matching && g_hash_table_contains(matching->stripped, profile);
}

guint64 matching_line(const Matching *matching, const Profile *profile, const char *file,
                      guint64 line)
{
    const LineShifts *shifts = matching ? g_hash_table_lookup(matching->shifts, profile) : NULL;

    return shifts ? line_shifts_find(shifts, file, line) : line;
}

const GPtrArray *matching_list(const Matching *matching)
{
    return matching->matches;
}
