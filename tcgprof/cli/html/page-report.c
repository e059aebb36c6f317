/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A report's totals, warnings and stacks. */
#include "html/page-parts.h"

#include "analysis/compare.h"
#include "analysis/stacks.h"
#include "base/text.h"

static const char *repeatability(const Profile *profile)
{
    if (profile->reproducible) {
        return "Reproducible: the tool saw no source of noise.";
    }
    return profile->noise->len ? g_array_index(profile->noise, Noise, 0).text : "";
}

static json_t *run_to_json(const Profile *profile)
{
    const char *program = profile_setting(profile, "program");
    int ir = profile_event(profile, "Ir");
    json_t *events = json_object();
    json_t *phases = json_object();

    for (guint event = 0; event < profile->n_events; event++) {
        json_object_set_new(events, profile->events[event], json_count(profile->totals[event]));
    }
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        json_object_set_new(phases, phase_names[phase], json_count(profile->phases[phase][ir]));
    }
    return json_pack("{ss ss so so ss}", "command", profile->command, "program",
                     program ? program : "", "events", events, "phases", phases, "repeatability",
                     repeatability(profile));
}

static void warn(json_t *warnings, const char *prefix, const char *text)
{
    g_autofree char *sentence = g_strconcat(prefix, text, NULL);
    g_autofree char *printable = text_printable(sentence);

    json_array_append_new(warnings, json_string(printable));
}

static void warn_of_each(json_t *warnings, const char *prefix, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        warn(warnings, prefix, texts->pdata[i]);
    }
}

static void warn_about_run(json_t *warnings, const Profile *profile)
{
    if (profile_failed(profile) || profile_is_partial(profile)) {
        g_autofree char *ending = profile_describe_ending(profile);
        warn(warnings, "The program ", ending);
    }
    warn_of_each(warnings, "The profile is incomplete: ", profile->incomplete);
    warn_of_each(warnings, "", profile->warnings);
    if (profile->contexts_merged_at) {
        warn(warnings, "",
             "The run reached --max-contexts, so later stacks are merged into their callers.");
    }
}

static json_t *name_index(json_t *names, json_t *indexes, const char *name)
{
    json_t *index = json_object_get(indexes, name);

    if (!index) {
        index = json_count(json_array_size(names));
        json_object_set_new(indexes, name, index);
        json_array_append_new(names, json_string(name));
    }
    return index;
}

static json_t *stacks_to_json(const GPtrArray *stacks, guint n_profiles)
{
    json_t *result = json_pack("{s[] s[] s[] s[] s[] s[]}", "names", "phases", "parent", "name",
                               "phase", "self");
    json_t *names = json_object_get(result, "names");
    json_auto_t *indexes = json_object();

    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        json_array_append_new(json_object_get(result, "phases"), json_string(phase_names[phase]));
    }
    FOREACH (const Stack, stack, stacks) {
        json_array_append_new(json_object_get(result, "parent"),
                              json_integer(stack->parent ? (int)stack->parent->index : -1));
        json_array_append(json_object_get(result, "name"), name_index(names, indexes, stack->name));
        json_array_append_new(json_object_get(result, "phase"),
                              json_integer(stack->phase == PHASE_NONE ? -1 : (int)stack->phase));
    }
    for (guint column = 0; column < n_profiles; column++) {
        json_t *costs = json_array();
        for (guint i = 0; i < stacks->len; i++) {
            json_array_append_new(costs, json_count(((Stack *)stacks->pdata[i])->self[column]));
        }
        json_array_append_new(json_object_get(result, "self"), costs);
    }
    return result;
}

/* NULL, with a warning that says why, if a profile has none. */
static json_t *page_stacks(const Subject *subject, json_t *warnings)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) stacks =
        stacks_new(subject->profiles, subject->n_profiles, "Ir", STACKS_BY_PHASE, &error);

    if (!stacks) {
        warn(warnings, "There is no flame graph: ", error->message);
        return NULL;
    }
    if (stacks->len > subject->max_stacks) {
        warn(warnings, "",
             "To keep this page small, the flame graph's cheapest stacks are merged into their "
             "callers. tcgprof export has them all.");
        stacks_prune(stacks, subject->max_stacks);
    }
    return stacks_to_json(stacks, subject->n_profiles);
}

json_t *page_report(const Subject *subject)
{
    json_t *runs = json_array();
    json_t *warnings = json_array();

    for (guint i = 0; i < subject->n_profiles; i++) {
        json_array_append_new(runs, run_to_json(subject->profiles[i]));
        warn_about_run(warnings, subject->profiles[i]);
    }
    if (subject->n_profiles == 2) {
        g_autoptr(GPtrArray) differences =
            setup_differences(subject->profiles[0], subject->profiles[1]);
        warn_of_each(warnings, "Between the runs, ", differences);
    }
    return json_pack("{so so so? so so}", "runs", runs, "warnings", warnings, "stacks",
                     page_stacks(subject, warnings), "tables", page_tables(subject), "sources",
                     subject->n_profiles == 1 ? page_sources(subject) : json_array());
}
