/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/verdict.h"

#include <string.h>

#include "names/setup.h"
#include "check/causes.h"

#define SETUP_PATH_LENGTHS "path-lengths"

/* FALSE also when either side does not say. */
static gboolean differs(const Measurement *old, const Measurement *new, EntryKind kind,
                        const char *item)
{
    const char *before = measurement_text(old, kind, item);
    const char *after = measurement_text(new, kind, item);

    return before && after && strcmp(before, after) != 0;
}

/* Names each difference that can move the counts, but for those of the program and its command. */
static void compare_setups(Result *result, const Measurement *old, const Measurement *new)
{
    g_autofree char *variables =
        variables_difference(measurement_text(old, ENTRY_SETUP, SETUP_VARIABLES),
                             measurement_text(new, ENTRY_SETUP, SETUP_VARIABLES));

    FOREACH_NODE (node, new->entries[ENTRY_SETUP]) {
        const char *key = g_tree_node_key(node);
        if (g_str_equal(key, SETUP_PROGRAM) || g_str_equal(key, SETUP_VARIABLES) ||
            !differs(old, new, ENTRY_SETUP, key) ||
            (g_str_equal(key, SETUP_PATH_LENGTHS) && differs(old, new, ENTRY_RUN, RUN_COMMAND))) {
            continue;
        }
        g_ptr_array_add(result->differences,
                        variables && g_str_equal(key, SETUP_ENVIRONMENT)
                            ? g_steal_pointer(&variables)
                            : g_strdup_printf("the setup differs in %s: it was '%s' and is '%s'",
                                              key, measurement_text(old, ENTRY_SETUP, key),
                                              measurement_text(new, ENTRY_SETUP, key)));
    }
}

static void compare_runs(Result *result, const Measurement *old, const Measurement *new)
{
    if (differs(old, new, ENTRY_RUN, RUN_COMMAND)) {
        g_ptr_array_add(result->notes,
                        g_strdup_printf("the command changed: it was %s",
                                        measurement_text(old, ENTRY_RUN, RUN_COMMAND)));
    }
    if (differs(old, new, ENTRY_RUN, RUN_GUEST)) {
        g_ptr_array_add(result->notes, g_strdup("the guest's code, or a library of it, changed"));
    }
    result->output_changed = differs(old, new, ENTRY_RUN, RUN_OUTPUT);
    if (result->output_changed) {
        g_ptr_array_add(result->notes,
                        g_strdup("the output changed, so the two runs may not do the same work"));
    }
}

/* Why a run cannot be judged, or NULL. */
static char *find_failure(const Measurement *measurement, const Limit *limit)
{
    const char *failure = measurement_text(measurement, ENTRY_RUN, RUN_FAILURE);
    const char *said = measurement_text(measurement, ENTRY_RUN, RUN_STDERR);

    if (failure) {
        return g_strconcat(failure, said ? ", and last said: " : NULL, said, NULL);
    }
    if (measurement_count(measurement, limit) == 0 && limit->units) {
        return g_strdup("its larger size cost no more than its smaller, so nothing was measured");
    }
    if (measurement_count(measurement, limit) == 0) {
        return g_strdup_printf("it counted zero %s, so nothing was measured",
                               limit_event_name(limit));
    }
    return NULL;
}

static gboolean counts_rep_once(const Measurement *measurement)
{
    return setup_counts_rep_once(measurement_text(measurement, ENTRY_SETUP, SETUP_OPTIONS));
}

/* Why the two counts are not of the same thing, or NULL. */
static char *find_mismatch(const Measurement *old, const Measurement *new, const Limit *limit)
{
    const char *before = measurement_text(old, ENTRY_RUN, RUN_SIZES);

    if (!(old->events & 1u << limit->event)) {
        return g_strdup_printf("the baseline has no %s: use --update", limit_event_name(limit));
    }
    if (counts_rep_once(old) != counts_rep_once(new)) {
        return g_strdup_printf(
            "the baseline counts a host rep %s, and this run does not: use --update",
            counts_rep_once(old) ? "once" : "for each pass");
    }
    if (!measurement_text(old, ENTRY_SETUP, SETUP_FOLDER) !=
        !measurement_text(new, ENTRY_SETUP, SETUP_FOLDER)) {
        return g_strdup("only one of the two runs saw the real path of its folder: use --update");
    }
    if (g_strcmp0(before, measurement_text(new, ENTRY_RUN, RUN_SIZES)) != 0) {
        return g_strdup_printf("the baseline was measured with %s%s: use --update",
                               before ? "the sizes " : "no sizes", before ? before : "");
    }
    return NULL;
}

static Verdict compare(Result *result, const Measurement *old, const Measurement *new,
                       const Limit *limit)
{
    if ((result->problem = find_mismatch(old, new, limit))) {
        return VERDICT_INCOMPARABLE;
    }
    compare_setups(result, old, new);
    compare_runs(result, old, new);
    result->has_old = TRUE;
    result->old = measurement_count(old, limit);

    Count rise = count_excess(result->new, result->old);
    if (!limit_exceeded(limit, result->old, rise)) {
        return limit_exceeded(limit, result->old, count_excess(result->old, result->new))
                   ? VERDICT_IMPROVED
                   : VERDICT_OK;
    }
    /* Two builds that one check ran differ only in what belongs to them, such as their libc. */
    if (result->differences->len && !old->is_against) {
        return VERDICT_INCOMPARABLE;
    }
    causes_find(result, old, new, limit, rise);
    return VERDICT_REGRESSED;
}

/* Reports keep the name for as long as they like. */
static const char *event_title(const Limit *limit)
{
    g_autofree char *title =
        g_strconcat(limit_event_name(limit), limit->units ? " per unit" : "", NULL);

    return g_intern_string(title);
}

Result *verdict_judge(const Measurement *old, const Measurement *new, const Limit *limit)
{
    Result *result = result_new(new->name, new->target);
    const char *noise = measurement_text(new, ENTRY_RUN, RUN_NOISE);
    const char *warning = measurement_text(new, ENTRY_RUN, RUN_WARNING);

    result->command = g_strdup(measurement_text(new, ENTRY_RUN, RUN_COMMAND));
    result->event = event_title(limit);
    result->counted_event = limit_event_name(limit);
    result->units = limit->units;
    result->limit = limit_to_text(limit);
    result->new_build.failure = find_failure(new, limit);
    if (old && measurement_text(old, ENTRY_RUN, RUN_FAILURE)) {
        result->old_build.failure = find_failure(old, limit);
    }
    result->problem = result->old_build.failure && !result->new_build.failure
                          ? g_strconcat("on the old build, ", result->old_build.failure, NULL)
                          : g_strdup(result->new_build.failure);
    if (result->problem) {
        result->verdict = VERDICT_FAILED;
        return result;
    }
    result->has_new = TRUE;
    result->new = measurement_count(new, limit);
    result->verdict = old ? compare(result, old, new, limit) : VERDICT_NEW;
    if (warning) {
        g_ptr_array_add(result->notes, g_strdup(warning));
    }
    if (noise) {
        g_ptr_array_add(result->notes, g_strconcat("the count may not repeat: ", noise, NULL));
    }
    return result;
}

Result *verdict_missing(const Measurement *old)
{
    Result *result = result_new(old->name, old->target);
    const Entry *total = measurement_find(old, ENTRY_TOTAL, "");

    result->verdict = VERDICT_MISSING;
    result->command = g_strdup(measurement_text(old, ENTRY_RUN, RUN_COMMAND));
    result->event = result->counted_event = event_kinds[EVENT_IR].name;
    result->has_old = total != NULL;
    result->old = total ? total->costs[EVENT_IR] : 0;
    return result;
}
