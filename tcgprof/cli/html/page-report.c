/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report: its runs and warnings, and its other parts put together. */
#include "html/page-parts.h"

#include "compare/explain.h"
#include "base/parallel.h"
#include "format/events.h"

void page_say(json_t *object, const char *key, const char *format, ...)
{
    json_t *sentences = json_list(object, key);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = text_printable(text);
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        if (g_str_equal(json_string_value(json_array_get(sentences, i)), printable)) {
            return;
        }
    }
    json_array_append_new(sentences, json_string(printable));
}

void page_omit(Subject *subject, guint n_all, const char *what, guint n_kept, const char *advice)
{
    g_autofree char *all = count_to_text(n_all);
    g_autofree char *kept = count_to_text(n_kept);

    if (n_kept < n_all) {
        page_say(subject->json, "omissions", "Of %s %s, the page has the %s costliest. %s", all,
                 what, kept, advice);
    }
}

json_t *page_run_label(const Subject *subject, guint run)
{
    if (subject->n_profiles > 2) {
        return json_sprintf("[%u]", run + 1);
    }
    return json_string(subject->n_profiles == 1 ? "" : run == 0 ? "old" : "new");
}

static json_t *run_to_json(const Subject *subject, guint run)
{
    const Profile *profile = subject->profiles[run];
    g_autofree char *path = text_printable(profile->path);
    g_autofree char *build = profile_describe_build(profile);
    json_t *events = json_object();
    json_t *phases = json_object();

    for (guint event = 0; event < profile->n_events; event++) {
        json_object_set_new(events, profile->events[event], json_count(profile->totals[event]));
    }
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        json_object_set_new(phases, phase_names[phase],
                            json_count(profile->phases[phase][page_event(subject, run)]));
    }
    return json_pack("{so ss ss ss so so sb}", "label", page_run_label(subject, run), "path", path,
                     "command", profile->command, "program", build ? build : "", "events", events,
                     "phases", phases, "isReproducible", profile->reproducible);
}

static void warn_about_run(Subject *subject, guint run)
{
    const Profile *profile = subject->profiles[run];
    json_auto_t *label = page_run_label(subject, run);
    g_autofree char *prefix =
        g_strconcat(json_string_value(label), subject->n_profiles > 1 ? ": " : "", NULL);
    g_autoptr(GString) reasons = g_string_new(NULL);
    g_autoptr(GPtrArray) cautions = profile_cautions(profile);
    g_autoptr(GPtrArray) differences = setup_differences(subject->profiles[0], profile);

    FOREACH (const char, text, cautions) {
        page_warn(subject, "%s%s", prefix, text);
    }
    FOREACH_ITEM (const Noise, noise, profile->noise) {
        g_string_append_printf(reasons, "%s%s", reasons->len ? "; " : "", noise->text);
    }
    if (reasons->len) {
        page_warn(subject, "%sthe counts may not repeat: %s", prefix, reasons->str);
    }
    FOREACH (const char, text, differences) {
        page_warn(subject, "%s%s", subject->n_profiles > 2 ? prefix : "", text);
    }
}

static json_t *explanation_to_json(const Subject *subject)
{
    g_autoptr(Explanation) explanation =
        subject->comparison && !subject->sampling.period
            ? explanation_new(&(ExplainSpec){subject->profiles, subject->n_profiles,
                                             subject->spec.event, 0, 0,
                                             subject->comparison->matching})
            : NULL;

    if (!explanation) {
        return json_null();
    }
    json_t *names = json_array();
    FOREACH (const Stack, step, explanation->steps) {
        const Function *function = step->last_function;

        json_array_append_new(
            names, page_reference(subject, function, page_function(subject, function)->name));
    }
    return json_pack("{ss so}", "text", explanation->text, "functions", names);
}

/*
 * What takes longest. Of the report, the tables write only refusals, and the stacks only remarks.
 */
typedef struct LargeParts {
    Subject *subject;
    json_t *tables, *explanation, *stacks, *phase_stacks;
} LargeParts;

static void make_large_parts(guint half, gpointer data)
{
    LargeParts *parts = data;

    if (half == 0) {
        parts->tables = page_tables(parts->subject);
    } else {
        parts->explanation = explanation_to_json(parts->subject);
        parts->stacks = page_stacks(parts->subject, FALSE);
        parts->phase_stacks = page_stacks(parts->subject, TRUE);
    }
}

static gboolean choose_event(Subject *subject, GError **error)
{
    const Profile *first = subject->profiles[0];
    gboolean has_time = TRUE;

    if (!subject->spec.event) {
        subject->spec.event = first->events[MAX(profile_event(first, "Ir"), 0)];
    }
    for (guint run = 0; run < subject->n_profiles; run++) {
        int event = profile_require_event(subject->profiles[run], subject->spec.event, error);

        if (event < 0) {
            return FALSE;
        }
        has_time &= time_beside(subject->profiles[run], event) >= 0;
    }
    subject->sampling = sampling_of(subject->profiles, subject->n_profiles, subject->spec.event);
    subject->time = sampling_of(subject->profiles, has_time ? subject->n_profiles : 0, EVENT_TIME);
    return TRUE;
}

static json_t *samplings_to_json(const Subject *subject)
{
    const Profile *first = subject->profiles[0];
    json_t *samplings = json_object();

    for (guint event = 0; event < first->n_events; event++) {
        Sampling sampling =
            sampling_of(subject->profiles, subject->n_profiles, first->events[event]);

        if (sampling.period) {
            json_object_set_new(samplings, first->events[event],
                                json_pack("{so sb}", "period", json_count(sampling.period),
                                          "isTime", sampling.is_time));
        }
    }
    return samplings;
}

static json_t *new_report(const Subject *subject)
{
    const Profile *last = page_last_profile(subject);
    g_autofree char *selection = text_printable(last->selection ? last->selection : "");

    return json_pack("{ss so sb ss s[] s[] s{} sb sb}", "event", subject->spec.event, "samplings",
                     samplings_to_json(subject), "isTimed", subject->time.period > 0, "selection",
                     selection, "warnings", "omissions", "refusals", "spansBuilds",
                     subject->comparison && subject->comparison->matching, "hasGuestStacks",
                     last->has_guest_stacks);
}

json_t *page_report(Subject *subject, GError **error)
{
    LargeParts parts = {.subject = subject};

    if (!choose_event(subject, error)) {
        return NULL;
    }
    page_index_functions(subject);

    json_t *report = subject->json = new_report(subject);

    for (guint run = 0; run < subject->n_profiles; run++) {
        json_array_append_new(json_list(report, "runs"), run_to_json(subject, run));
        warn_about_run(subject, run);
    }
    parallel_for(2, make_large_parts, &parts);
    json_object_update_new(report, json_pack("{so so so so}", "explanation", parts.explanation,
                                             "stacks", parts.stacks, "phaseStacks",
                                             parts.phase_stacks, "tables", parts.tables));
    page_add_crossings(subject);
    json_object_set_new(report, "timeline", page_timeline(subject));
    json_object_set_new(report, "functions", page_functions(subject));
    json_object_set_new(report, "calls", page_calls(subject));
    page_add_code(subject);

    g_hash_table_unref(subject->rows);
    g_ptr_array_unref(subject->functions);
    arena_clear(&subject->arena);
    g_clear_pointer(&subject->grouping, grouping_free);
    g_clear_pointer(&subject->comparison, comparison_free);
    return report;
}
