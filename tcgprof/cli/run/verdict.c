#include "run/verdict.h"

#include <string.h>

#define MAX_CODE_CAUSES 5
#define CAUSE_PARTS 100 /* a cause is at least one part in so many of the rise */
#define SETUP_PROGRAM "program"
#define SETUP_PATH_LENGTHS "path-lengths"

/* A guest reads its own path, and a longer one can take code that must first be translated. */
#define MOST_FROM_PATHS 1000000

static gint64 cause_rise(const Cause *cause)
{
    return (gint64)cause->new - (gint64)cause->old;
}

/* On a tie a helper comes before a function, which it usually is or calls. */
static int compare_causes(gconstpointer first, gconstpointer second)
{
    const Cause *a = first;
    const Cause *b = second;
    int order = (cause_rise(a) < cause_rise(b)) - (cause_rise(a) > cause_rise(b));

    order = order ? order : strcmp(b->kind, a->kind);
    return order ? order : strcmp(a->name, b->name);
}

/* Appends what rose by `least` or more. The names are borrowed. */
static void find_rises(GArray *rises, const Measurement *old, const Measurement *new,
                       EntryKind kind, const Limit *limit, Count least)
{
    static const Entry absent;
    const Entry *bound = measurement_find(old, ENTRY_UNLISTED, entry_kind_names[kind]);

    TREE_FOREACH(node, new->entries[kind])
    {
        const Entry *after = g_tree_node_value(node);
        const Entry *listed = measurement_find(old, kind, g_tree_node_key(node));
        const Entry *before = listed ? listed : bound ? bound : &absent;
        Cause cause = {
            .kind = entry_kind_names[kind],
            .name = g_tree_node_key(node),
            .old = before->costs[limit->event],
            .new = after->costs[limit->event],
            .old_is_bound = before == bound,
            .old_calls = before->calls,
            .new_calls = after->calls,
        };
        if (cause_rise(&cause) >= (gint64)least) {
            g_array_append_val(rises, cause);
        }
    }
}

static void add_cause(Outcome *outcome, Cause cause)
{
    cause.name = g_strdup(cause.name);
    g_array_append_val(outcome->causes, cause);
}

static gboolean is_named(const Outcome *outcome, const char *name)
{
    for (guint i = 0; i < outcome->causes->len; i++) {
        if (strcmp(g_array_index(outcome->causes, Cause, i).name, name) == 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_excluded(const Limit *limit, const char *phase_name)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        if (limit->excluded_phases & 1u << phase && strcmp(phase_names[phase], phase_name) == 0) {
            return TRUE;
        }
    }
    return FALSE;
}

static void explain(Outcome *outcome, const Measurement *old, const Measurement *new,
                    const Limit *limit)
{
    Count least = MAX((outcome->new - outcome->old) / CAUSE_PARTS, 1);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(Cause));
    g_autoptr(GArray) phases = g_array_new(FALSE, FALSE, sizeof(Cause));

    find_rises(code, old, new, ENTRY_HELPER, limit, least);
    find_rises(code, old, new, ENTRY_FUNCTION, limit, least);
    g_array_sort(code, compare_causes);
    for (guint i = 0; i < code->len && outcome->causes->len < MAX_CODE_CAUSES; i++) {
        if (!is_named(outcome, g_array_index(code, Cause, i).name)) {
            add_cause(outcome, g_array_index(code, Cause, i));
        }
    }
    find_rises(phases, old, new, ENTRY_PHASE, limit, least);
    g_array_sort(phases, compare_causes);
    for (guint i = 0; i < phases->len; i++) {
        if (!is_excluded(limit, g_array_index(phases, Cause, i).name)) {
            add_cause(outcome, g_array_index(phases, Cause, i));
        }
    }
}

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
static Count compare_setups(Outcome *outcome, const Measurement *old, const Measurement *new)
{
    /* Two builds are seldom in one place, and QEMU's own path costs next to nothing. */
    gboolean paths_matter = differs(old, new, ENTRY_SETUP, SETUP_FOLDER) ||
                            !differs(old, new, ENTRY_SETUP, SETUP_PROGRAM);
    static const char *const path_keys[] = {SETUP_FOLDER, SETUP_QEMU_PATH, SETUP_PATH_LENGTHS,
                                            NULL};
    Count doubt = 0;

    TREE_FOREACH(node, new->entries[ENTRY_SETUP])
    {
        const char *key = g_tree_node_key(node);
        if (strcmp(key, SETUP_PROGRAM) == 0 || !differs(old, new, ENTRY_SETUP, key)) {
            continue;
        }
        if (strcmp(key, SETUP_PATH_LENGTHS) != 0) {
            g_ptr_array_add(outcome->differences,
                            g_strdup_printf("the setup differs in %s: it was '%s' and is '%s'", key,
                                            measurement_text(old, ENTRY_SETUP, key),
                                            measurement_text(new, ENTRY_SETUP, key)));
        } else if (!paths_differ(old, new)) {
            g_ptr_array_add(outcome->differences,
                            g_strdup("the program's path or arguments differ in length"));
        }
        if (!g_strv_contains(path_keys, key)) {
            doubt = COUNT_MAX;
        } else if (paths_matter) {
            doubt = MAX(doubt, MOST_FROM_PATHS);
        }
    }
    return doubt;
}

static void compare_runs(Outcome *outcome, const Measurement *old, const Measurement *new)
{
    if (differs(old, new, ENTRY_RUN, RUN_COMMAND)) {
        g_ptr_array_add(outcome->notes,
                        g_strdup_printf("the command changed: it was %s",
                                        measurement_text(old, ENTRY_RUN, RUN_COMMAND)));
    }
    if (differs(old, new, ENTRY_RUN, RUN_GUEST)) {
        g_ptr_array_add(outcome->notes, g_strdup("the guest's code, or a library of it, changed"));
    }
    outcome->output_changed = differs(old, new, ENTRY_RUN, RUN_OUTPUT);
    if (outcome->output_changed) {
        g_ptr_array_add(outcome->notes,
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
    if (measurement_count(measurement, limit) == 0) {
        return g_strdup_printf("it counted zero %s, so nothing was measured",
                               event_names[limit->event]);
    }
    return NULL;
}

/* Whether the same QEMU ran the same guest in another folder, and rose only where that shows. */
static gboolean has_only_moved(const Measurement *old, const Measurement *new, const Limit *limit)
{
    Limit rest = *limit;

    rest.excluded_phases |= 1u << PHASE_INIT | 1u << PHASE_TRANSLATE;
    Count before = measurement_count(old, &rest);
    Count after = measurement_count(new, &rest);
    return differs(old, new, ENTRY_SETUP, SETUP_FOLDER) &&
           !differs(old, new, ENTRY_SETUP, SETUP_PROGRAM) &&
           !differs(old, new, ENTRY_RUN, RUN_GUEST) && !differs(old, new, ENTRY_RUN, RUN_COMMAND) &&
           !limit_exceeded(limit, before, after - MIN(before, after));
}

static Verdict compare(Outcome *outcome, const Measurement *old, const Measurement *new,
                       const Limit *limit)
{
    Count doubt = compare_setups(outcome, old, new);

    compare_runs(outcome, old, new);
    if (!(old->events & 1u << limit->event)) {
        outcome->problem = g_strdup_printf("the baseline has no %s: use --update", outcome->event);
        return VERDICT_INCOMPARABLE;
    }
    outcome->has_old = TRUE;
    outcome->old = measurement_count(old, limit);
    if (outcome->new <= outcome->old) {
        return limit_exceeded(limit, outcome->old, outcome->old - outcome->new) ? VERDICT_IMPROVED
                                                                                : VERDICT_OK;
    }
    if (!limit_exceeded(limit, outcome->old, outcome->new - outcome->old)) {
        return VERDICT_OK;
    }
    if (outcome->new - outcome->old <= MOST_FROM_PATHS && has_only_moved(old, new, limit)) {
        g_ptr_array_add(outcome->notes,
                        g_strdup("QEMU and the guest are unchanged, so the rise in init and "
                                 "translate is put down to the other folder"));
        return VERDICT_OK;
    }
    explain(outcome, old, new, limit);
    return outcome->new - outcome->old <= doubt ? VERDICT_INCOMPARABLE : VERDICT_REGRESSED;
}

Outcome *verdict_judge(const Measurement *old, const Measurement *new, const Limit *limit)
{
    Outcome *outcome = outcome_new(new->name, new->target);
    const char *noise = measurement_text(new, ENTRY_RUN, RUN_NOISE);

    outcome->event = event_names[limit->event];
    outcome->limit = limit_to_text(limit);
    outcome->problem = find_failure(new, limit);
    if (!outcome->problem && old && measurement_text(old, ENTRY_RUN, RUN_FAILURE)) {
        g_autofree char *failure = find_failure(old, limit);
        outcome->problem = g_strconcat("on the old build, ", failure, NULL);
    }
    if (outcome->problem) {
        outcome->verdict = VERDICT_FAILED;
        return outcome;
    }
    outcome->has_new = TRUE;
    outcome->new = measurement_count(new, limit);
    outcome->verdict = old ? compare(outcome, old, new, limit) : VERDICT_NEW;
    if (noise) {
        g_ptr_array_add(outcome->notes, g_strconcat("the count may not repeat: ", noise, NULL));
    }
    return outcome;
}

Outcome *verdict_missing(const Measurement *old)
{
    Outcome *outcome = outcome_new(old->name, old->target);
    const Entry *total = measurement_find(old, ENTRY_TOTAL, "");

    outcome->verdict = VERDICT_MISSING;
    outcome->event = event_names[EVENT_IR];
    outcome->has_old = total != NULL;
    outcome->old = total ? total->costs[EVENT_IR] : 0;
    return outcome;
}
