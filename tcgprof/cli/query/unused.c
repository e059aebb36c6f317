/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/unused.h"

#include <inttypes.h>
#include <string.h>

#include "names/names.h"
#include "base/error.h"
#include "base/text.h"
#include "code/image.h"
#include "code/lines.h"
#include "code/symbols.h"

typedef struct Survey {
    const Profile *profile;
    const char *object;
    gboolean is_guest;
    const Symbols *symbols;
    const Lines *lines;

    GArray *addresses;  /* that ran, in order; NULL if the profile has none */
    GHashTable *ran;    /* the names of functions that ran -> a set of their "FILE:LINE" */
    GHashTable *by_key; /* a name, with its file and line or alone -> ObjectFunction */
    GPtrArray *functions;
    gboolean is_unsure;
} Survey;

void object_function_free(gpointer function)
{
    g_free(((ObjectFunction *)function)->name);
    g_free(((ObjectFunction *)function)->file);
    g_free(function);
}

/* Readers of debug info agree on a file's name, but not on how to join its folders. */
static char *line_key(const char *file, guint64 line)
{
    return g_strdup_printf("%s:%" PRIu64, text_basename(file), line);
}

/* A guest instruction can have Gi and no Ir. */
static gboolean has_cost(const Profile *profile, const Count *costs)
{
    int gi = profile_event(profile, "Gi");

    return costs[0] > 0 || (gi >= 0 && costs[gi] > 0);
}

static void note_function(Survey *survey, const Function *function)
{
    /* After an @ comes a symbol's version, or a TB's address. */
    char *name = g_strndup(function->name, strcspn(function->name, "@"));
    GHashTable *lines = g_hash_table_lookup(survey->ran, name);

    if (!lines) {
        lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(survey->ran, g_steal_pointer(&name), lines);
    }
    g_free(name);
    FOREACH (const FunctionFile, portion, function->files) {
        FOREACH_ITEM (const Site, site, portion->sites) {
            if (site->callee || !has_cost(survey->profile, site->costs)) {
                continue;
            }
            if (survey->addresses) {
                g_array_append_val(survey->addresses, site->address);
            } else {
                g_hash_table_add(lines, line_key(portion->file, site->line));
            }
        }
    }
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    return count_order(*(const guint64 *)a, *(const guint64 *)b);
}

static int compare_with_range(const void *range, const void *address)
{
    const guint64 *bounds = range;

    return (bounds[0] > *(const guint64 *)address) - (bounds[1] <= *(const guint64 *)address);
}

/* The lines that ran in a symbol, by whichever name the profile has for it; NULL if none did. */
static GHashTable *lines_that_ran(const Survey *survey, const Symbol *symbol)
{
    g_autofree char *name = survey->is_guest
                                ? g_strconcat(NAME_JIT_PREFIX, symbol->name, symbol->suffix, NULL)
                                : g_strdup(symbol->name);
    GHashTable *lines = g_hash_table_lookup(survey->ran, name);

    for (const GSList *alias = symbol->aliases; !lines && alias; alias = alias->next) {
        lines = g_hash_table_lookup(survey->ran, alias->data);
    }
    return lines;
}

/* Whether any of this part of a symbol ran: all of it, or a function that was inlined there. */
static gboolean ran(Survey *survey, const Symbol *symbol, const Scope *inlined)
{
    guint64 bounds[] = {inlined ? inlined->start : symbol->start,
                        inlined ? MIN(inlined->end, symbol->end) : symbol->end};

    if (survey->addresses) {
        return survey->addresses->len > 0 &&
               bsearch(bounds, survey->addresses->data, survey->addresses->len, sizeof(guint64),
                       compare_with_range);
    }
    GHashTable *lines = lines_that_ran(survey, symbol);
    if (!lines || (!inlined && (survey->is_guest || !symbol->has_namesake))) {
        return lines != NULL;
    }
    if (survey->is_guest || lines_are_empty(survey->lines)) {
        survey->is_unsure = TRUE;
        return TRUE;
    }
    for (guint64 address = bounds[0], line, last = 0; address < bounds[1]; address++) {
        const char *file = lines_at(survey->lines, address, &line);
        g_autofree char *key = file && line != last ? line_key(file, line) : NULL;
        if (key && g_hash_table_contains(lines, key)) {
            return TRUE;
        }
        last = file ? line : 0;
    }
    return FALSE;
}

static char *name_of(const Survey *survey, const char *name)
{
    g_autofree char *plain = portable_name(name);

    return g_strconcat(survey->is_guest ? NAME_JIT_PREFIX : "", plain, NULL);
}

/* `scope` is NULL for a symbol without debug info. */
static void add(Survey *survey, const Symbol *symbol, const Scope *scope)
{
    const Scope *inlined = scope && scope->is_inlined ? scope : NULL;
    const char *file = scope ? scope->file : symbol->source;
    g_autofree char *name = name_of(survey, scope ? scope->name : symbol->name);
    g_autofree char *key = g_strdup_printf(
        "%s\t%s\t%" PRIu64, scope && scope->linkage_name ? scope->linkage_name : name,
        file && (scope || symbol->has_namesake) ? text_basename(file) : "",
        scope ? scope->line : 0);
    ObjectFunction *function = g_hash_table_lookup(survey->by_key, key);

    /* Where GCC has folded two identical functions, one of them has only its symbol. */
    if (!function && !scope && !symbol->has_namesake) {
        function = g_hash_table_lookup(survey->by_key, name);
    }
    if (!function) {
        function = g_new0(ObjectFunction, 1);
        function->name = g_steal_pointer(&name);
        function->file = file && *file ? text_tidy_path(file) : NULL;
        function->line = scope ? scope->line : 0;
        function->object = survey->object;
        g_hash_table_insert(survey->by_key, g_steal_pointer(&key), function);
        g_hash_table_insert(survey->by_key, g_strdup(function->name), function);
        g_ptr_array_add(survey->functions, function);
    }
    /* A symbol has the whole of a C++ name, and debug info only its last part. */
    if (scope && !inlined && strchr(symbol->name, '(')) {
        g_free(function->name);
        function->name = name_of(survey, symbol->name);
    }
    function->bytes += scope ? scope->end - scope->start : symbol->end - symbol->start;
    /* The linker may have made it local, but then it has no source. */
    function->is_external |= !inlined && !(symbol->source && *symbol->source);
    function->ran = function->ran || ran(survey, symbol, inlined);
}

static void add_all(Survey *survey)
{
    g_autoptr(GHashTable) described = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) scopes = lines_all_scopes(survey->lines);

    FOREACH (const Scope, scope, scopes) {
        const Symbol *symbol = symbols_find(survey->symbols, scope->start);
        if (symbol) {
            add(survey, symbol, scope);
        }
        if (symbol && !scope->is_inlined) {
            g_hash_table_add(described, (gpointer)symbol);
        }
    }
    FOREACH_ITEM (const Symbol, symbol, survey->symbols->list) {
        if (!g_hash_table_contains(described, symbol)) {
            add(survey, symbol, NULL);
        }
    }
}

gboolean unused_survey(const Profile *profile, const char *object, gboolean is_guest,
                       GPtrArray *functions, GPtrArray *warnings, GError **error)
{
    g_autoptr(Image) image =
        (is_guest ? image_open_guest : image_open_host)(profile, object, error);
    g_autoptr(Symbols) symbols =
        image ? symbols_open(object, profile->guest_debug_dir, error) : NULL;
    if (symbols && symbols->is_stripped) {
        return fail(error,
                    "%s is stripped, and does not list its functions: use a build with "
                    "symbols, or install its debug file",
                    object);
    }
    g_autoptr(Lines) lines = symbols ? lines_open(object, profile->guest_debug_dir, error) : NULL;
    if (!lines) {
        return FALSE;
    }

    g_autoptr(GArray) addresses =
        profile->has_addresses ? g_array_new(FALSE, FALSE, sizeof(guint64)) : NULL;
    g_autoptr(GHashTable) names =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Survey survey = {profile,   object, is_guest, symbols,   lines,
                     addresses, names,  by_key,   functions, FALSE};

    FOREACH (const Function, function, profile->functions) {
        if ((is_guest ? function->file : function->object) == object &&
            has_cost(profile, function->self)) {
            note_function(&survey, function);
        }
    }
    if (addresses) {
        g_array_sort(addresses, compare_addresses);
    }
    add_all(&survey);
    if (survey.is_unsure) {
        g_ptr_array_add(warnings,
                        g_strdup_printf("in %s, a function counts as used if it %s one that ran; "
                                        "record with -t --dump-instr=yes to tell them apart",
                                        object, is_guest ? "was inlined into" : "has the name of"));
    }
    return TRUE;
}
