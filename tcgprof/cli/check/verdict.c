/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/verdict.h"

#include <string.h>

#include "analysis/setup.h"
#include "check/causes.h"

#define SETUP_PATH_LENGTHS "path-lengths"
#define NO_BUILD_ID "no build id"

/* A guest reads its own path, and a longer one can take code that must first be translated. */
#define MOST_FROM_PATHS 1000000

/* FALSE also when either side does not say. */
static gboolean differs(const Measurement *old, const Measurement *new, EntryKind kind,
                        const char *item)
{
    const char *before = measurement_text(old, kind, item);
    const char *after = measurement_text(new, kind, item);

    return before && after && strcmp(before, after) != 0;
}

static gboolean paths_differ(const Measurement *old, const Measurement *new)
{
    return differs(old, new, ENTRY_SETUP, SETUP_FOLDER) ||
           differs(old, new, ENTRY_SETUP, SETUP_QEMU_PATH);
}

/* Names each difference, and returns the largest rise that they, and not the program, may cause. */
static Count compare_setups(Result *result, const Measurement *old, const Measurement *new)
{
    /* Two builds are seldom in one place, and QEMU's own path costs next to nothing. */
    gboolean paths_matter = differs(old, new, ENTRY_SETUP, SETUP_FOLDER) ||
                            !differs(old, new, ENTRY_SETUP, SETUP_PROGRAM);
    static const char *const path_keys[] = {SETUP_FOLDER, SETUP_QEMU_PATH, SETUP_PATH_LENGTHS,
                                            NULL};
    g_autofree char *variables =
        variables_difference(measurement_text(old, ENTRY_SETUP, SETUP_VARIABLES),
                             measurement_text(new, ENTRY_SETUP, SETUP_VARIABLES));
    Count doubt = 0;

    FOREACH_NODE (node, new->entries[ENTRY_SETUP]) {
        const char *key = g_tree_node_key(node);
        if (strcmp(key, SETUP_PROGRAM) == 0 || strcmp(key, SETUP_VARIABLES) == 0 ||
            !differs(old, new, ENTRY_SETUP, key)) {
            continue;
        }
        if (variables && strcmp(key, SETUP_ENVIRONMENT) == 0) {
            g_ptr_array_add(result->differences, g_steal_pointer(&variables));
        } else if (strcmp(key, SETUP_PATH_LENGTHS) != 0) {
            g_ptr_array_add(result->differences,
                            g_strdup_printf("the setup differs in %s: it was '%s' and is '%s'", key,
                                            measurement_text(old, ENTRY_SETUP, key),
                                            measurement_text(new, ENTRY_SETUP, key)));
        } else if (!paths_differ(old, new)) {
            g_ptr_array_add(result->differences,
                            g_strdup("the program's path or arguments differ in length"));
        }
        if (!g_strv_contains(path_keys, key)) {
            doubt = COUNT_MAX;
        } else if (paths_matter) {
            doubt = MAX(doubt, MOST_FROM_PATHS);
        }
    }
    /* Two builds that one check ran differ only in what belongs to them, such as their libc. */
    return old->is_against ? 0 : doubt;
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
    if (limit->event == EVENT_CYCLES && limit_events(limit) & ~measurement->events) {
        return g_strdup("it was run without a simulation that the model of cycles needs");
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

/* Unlike !differs(), this needs proof: a version alone does not tell two builds apart. */
static gboolean is_same_build(const Measurement *old, const Measurement *new)
{
    const char *before = measurement_text(old, ENTRY_SETUP, SETUP_PROGRAM);

    return before && !strstr(before, NO_BUILD_ID) &&
           g_strcmp0(before, measurement_text(new, ENTRY_SETUP, SETUP_PROGRAM)) == 0;
}

/* The part of the limit's count that is in init and translate, where a path's length shows. */
static Count preparation(const Measurement *measurement, const Limit *limit)
{
    Limit rest = *limit;

    rest.excluded_phases |= 1u << PHASE_INIT | 1u << PHASE_TRANSLATE;
    return count_excess(measurement_count(measurement, limit),
                        measurement_count(measurement, &rest));
}

/* Whether the same QEMU ran the same guest in another folder, and rose only where that shows. */
static gboolean has_only_moved(const Result *result, const Measurement *old, const Measurement *new,
                               const Limit *limit)
{
    Count rise = count_excess(result->new, result->old);
    Count excused = count_excess(preparation(new, limit), preparation(old, limit));

    return rise <= MOST_FROM_PATHS && differs(old, new, ENTRY_SETUP, SETUP_FOLDER) &&
           is_same_build(old, new) && !differs(old, new, ENTRY_RUN, RUN_GUEST) &&
           !differs(old, new, ENTRY_RUN, RUN_COMMAND) &&
           !limit_exceeded(limit, result->old, count_excess(rise, excused));
}

/* The saving that may be another folder's, and so must not pay for another build's rise. */
static Count saved_by_moving(const Measurement *old, const Measurement *new, const Limit *limit)
{
    if (!differs(old, new, ENTRY_SETUP, SETUP_FOLDER) || is_same_build(old, new)) {
        return 0;
    }
    return MIN(count_excess(preparation(old, limit), preparation(new, limit)), MOST_FROM_PATHS);
}

/* For a row whose count is within its limit, or below it. */
static Verdict judge_no_rise(Result *result, const Measurement *old, const Measurement *new,
                             const Limit *limit)
{
    Count hidden = count_excess(result->new + saved_by_moving(old, new, limit), result->old);

    if (limit_exceeded(limit, result->old, hidden)) {
        g_ptr_array_add(result->notes,
                        g_strdup("it is over its limit but for a fall in init and translate, "
                                 "which may come from the other folder"));
        causes_find(result, old, new, limit, hidden);
        return VERDICT_INCOMPARABLE;
    }
    return limit_exceeded(limit, result->old, count_excess(result->old, result->new))
               ? VERDICT_IMPROVED
               : VERDICT_OK;
}

/* Why the two counts are not of the same thing, or NULL. */
static char *find_mismatch(const Measurement *old, const Measurement *new, const Limit *limit)
{
    const char *before = measurement_text(old, ENTRY_RUN, RUN_SIZES);

    if (limit_events(limit) & ~old->events) {
        return g_strdup_printf("the baseline has no %s: use --update", limit_event_name(limit));
    }
    if (g_strcmp0(before, measurement_text(new, ENTRY_RUN, RUN_SIZES)) != 0) {
        return g_strdup_printf("the baseline is of %s%s: use --update",
                               before ? "the sizes " : "one whole run", before ? before : "");
    }
    return NULL;
}

static Verdict compare(Result *result, const Measurement *old, const Measurement *new,
                       const Limit *limit)
{
    Count doubt = compare_setups(result, old, new);

    compare_runs(result, old, new);
    if ((result->problem = find_mismatch(old, new, limit))) {
        return VERDICT_INCOMPARABLE;
    }
    result->has_old = TRUE;
    result->old = measurement_count(old, limit);

    Count rise = count_excess(result->new, result->old);
    if (!limit_exceeded(limit, result->old, rise)) {
        return judge_no_rise(result, old, new, limit);
    }
    if (doubt <= MOST_FROM_PATHS && has_only_moved(result, old, new, limit)) {
        g_ptr_array_add(result->notes,
                        g_strdup("QEMU and the guest are unchanged, so the rise in init and "
                                 "translate is put down to the other folder"));
        return VERDICT_OK;
    }
    causes_find(result, old, new, limit, rise);
    return rise <= doubt ? VERDICT_INCOMPARABLE : VERDICT_REGRESSED;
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
    result->units = limit->units;
    result->limit = limit_to_text(limit);
    result->problem = find_failure(new, limit);
    if (!result->problem && old && measurement_text(old, ENTRY_RUN, RUN_FAILURE)) {
        g_autofree char *failure = find_failure(old, limit);
        result->problem = g_strconcat("on the old build, ", failure, NULL);
    }
    if (result->problem) {
        result->verdict = VERDICT_FAILED;
        return result;
    }
    result->has_new = TRUE;
    result->new = measurement_count(new, limit);
    result->verdict = old ? compare(result, old, new, limit) : VERDICT_NEW;
    if (limit->event == EVENT_CYCLES) {
        g_ptr_array_add(result->notes, cycle_model_describe(&limit->model));
    }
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
    result->event = event_kinds[EVENT_IR].name;
    result->has_old = total != NULL;
    result->old = total ? total->costs[EVENT_IR] : 0;
    return result;
}
