/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "check/causes.h"

#include <string.h>

#include "check/outline.h"
#include "compare/explain.h"
#include "query/group.h"

#define MAX_CODE_CAUSES 5
#define MAX_LABELS 3
#define CAUSE_PARTS 100 /* a cause is at least one part in so many of the rise */

static gint64 cause_rise(const Cause *cause)
{
    return (gint64)cause->new - (gint64)cause->old;
}

static gboolean is_nameless(const char *name)
{
    return g_str_has_prefix(name, "(no symbol");
}

/* Code without symbols comes last, since whatever calls it says more. On a tie a helper comes
 * before a function, which it usually is or calls. */
static int compare_causes(gconstpointer first, gconstpointer second)
{
    const Cause *a = first;
    const Cause *b = second;
    int order = is_nameless(a->name) - is_nameless(b->name);

    order = order ? order : (cause_rise(a) < cause_rise(b)) - (cause_rise(a) > cause_rise(b));
    order = order ? order : strcmp(b->kind, a->kind);
    return order ? order : strcmp(a->name, b->name);
}

/* Even with symbols a program has a few stubs without. */
static gboolean is_stripped(const Measurement *measurement)
{
    const Entry *unnamed = measurement_find(measurement, ENTRY_FUNCTION, NAME_UNNAMED_IN_PROGRAM);

    return unnamed && unnamed->costs[EVENT_IR] > measurement_scale(measurement) / 100;
}

/* The phase that has most of the cost of a kind of cause. */
static Phase main_phase(const char *kind)
{
    if (g_str_equal(kind, "exit") || g_str_equal(kind, "interrupt")) {
        return PHASE_DISPATCH;
    }
    return g_str_equal(kind, "syscall") ? PHASE_SYSCALL : PHASE_HELPER;
}

/* Parts the name "KIND LABEL". FALSE if the limit leaves that kind out, or `old` could not tell. */
static gboolean split_label(Cause *cause, const Measurement *old, const Limit *limit)
{
    const char *text = measurement_text(old, ENTRY_RUN, RUN_CAUSES);
    g_auto(GStrv) known = g_strsplit(text ? text : "", " ", -1);
    g_autofree char *kind = g_strndup(cause->name, strcspn(cause->name, " "));

    cause->kind = g_intern_string(kind);
    cause->name += MIN(strlen(kind) + 1, strlen(cause->name));
    return g_strv_contains((const char *const *)known, kind) &&
           !limit_excludes(limit, phase_names[main_phase(kind)]);
}

/* Appends what rose by `least` or more. The names are borrowed. */
static void find_rises(GArray *rises, const Measurement *old, const Measurement *new,
                       EntryKind kind, const Limit *limit, Count least)
{
    static const Entry absent;
    const Entry *bound = measurement_find(old, ENTRY_UNLISTED, entry_kind_names[kind]);
    /* A function that the old build does not name may have been among those. */
    gboolean was_stripped = kind == ENTRY_FUNCTION && is_stripped(old);

    FOREACH_NODE (node, new->entries[kind]) {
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
        gboolean is_excluded = kind == ENTRY_PHASE   ? limit_excludes(limit, cause.name)
                               : kind == ENTRY_CAUSE ? !split_label(&cause, old, limit)
                                                     : measurement_excludes(new, limit, cause.name);
        if (cause_rise(&cause) >= (gint64)least && (listed || !was_stripped) && !is_excluded) {
            g_array_append_val(rises, cause);
        }
    }
}

static void add_cause(Result *result, Cause cause)
{
    cause.name = g_intern_string(cause.name);
    cause.units = result->units;
    g_array_append_val(result->causes, cause);
}

static gboolean is_named(const Result *result, const char *name)
{
    for (guint i = 0; i < result->causes->len; i++) {
        if (strcmp(g_array_index(result->causes, Cause, i).name, name) == 0) {
            return TRUE;
        }
    }
    return FALSE;
}

/* Where functions without symbols hide the rise, the stacks that hold it are the first causes. */
static void explain(Result *result, const Measurement *old, const Measurement *new,
                    const Limit *limit)
{
    g_autoptr(Profile) before = outline_to_profile(old);
    g_autoptr(Profile) after = outline_to_profile(new);
    ExplainSpec spec = {(Profile *[]){before, after}, 2,
                        limit_event_name(limit),      limit->excluded_phases,
                        outline_threshold(old),       NULL};
    g_autoptr(Explanation) explanation = explanation_new(&spec);

    if (!explanation || !explanation->is_rise) {
        return;
    }
    g_autofree char *units = count_to_text(limit->units);
    result->explanation = limit->units ? g_strdup_printf("%s These figures are for all %s units.",
                                                         explanation->text, units)
                                       : g_strdup(explanation->text);
    FOREACH (const Stack, step, explanation->steps) {
        if ((is_stripped(old) || is_stripped(new)) && !is_nameless(step->name) &&
            !step->function->is_jit) {
            const char *kind = measurement_find(new, ENTRY_HELPER, step->name)
                                   ? entry_kind_names[ENTRY_HELPER]
                                   : "stack";
            Cause cause = {
                .kind = kind,
                .name = step->name,
                .old = step->inclusive[0],
                .new = step->inclusive[1],
                .old_is_bound = !step->inclusive[0],
                .old_calls = step->calls[0],
                .new_calls = step->calls[1],
            };
            cause.old =
                cause.old_is_bound ? MIN(spec.unlisted * stack_depth(step), cause.new) : cause.old;
            add_cause(result, cause);
        }
    }
}

void causes_find(Result *result, const Measurement *old, const Measurement *new, const Limit *limit,
                 Count rise)
{
    Count least = MAX(rise / CAUSE_PARTS, 1);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(Cause));
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(Cause));
    g_autoptr(GArray) phases = g_array_new(FALSE, FALSE, sizeof(Cause));

    explain(result, old, new, limit);
    find_rises(code, old, new, ENTRY_HELPER, limit, least);
    find_rises(code, old, new, ENTRY_FUNCTION, limit, least);
    g_array_sort(code, compare_causes);
    for (guint i = 0; i < code->len && result->causes->len < MAX_CODE_CAUSES; i++) {
        if (!is_named(result, g_array_index(code, Cause, i).name)) {
            add_cause(result, g_array_index(code, Cause, i));
        }
    }
    if (limit->event == EVENT_IR) {
        find_rises(labels, old, new, ENTRY_CAUSE, limit, least);
    }
    g_array_sort(labels, compare_causes);
    for (guint i = 0; i < MIN(labels->len, MAX_LABELS); i++) {
        add_cause(result, g_array_index(labels, Cause, i));
    }
    find_rises(phases, old, new, ENTRY_PHASE, limit, least);
    g_array_sort(phases, compare_causes);
    for (guint i = 0; i < phases->len; i++) {
        add_cause(result, g_array_index(phases, Cause, i));
    }
}
