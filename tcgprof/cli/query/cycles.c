/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/cycles.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "format/build.h"

/* `make bench-cycles` fits weights for each predictor, and prints them in this form. */
#define DEFAULT_WEIGHTS "Ir=0.2,Bcm=0,Bim=6.2,I1mr=6.3,D1mr=2.4,D1mw=2.4,ILmr=98,DLmr=98,DLmw=98"
const char cycles_predictor[] = "--branch-sim=history";

#define MILLI 1000

/* An event that is not here retires. */
static const struct {
    const char *event;
    Category category;
} stalls[] = {
    {"Bcm", CATEGORY_BAD_SPECULATION}, {"Bim", CATEGORY_BAD_SPECULATION},
    {"I1mr", CATEGORY_FRONT_END},      {"ILmr", CATEGORY_FRONT_END},
    {"Dr", CATEGORY_BACK_END},         {"Dw", CATEGORY_BACK_END},
    {"D1mr", CATEGORY_BACK_END},       {"D1mw", CATEGORY_BACK_END},
    {"DLmr", CATEGORY_BACK_END},       {"DLmw", CATEGORY_BACK_END},
};

static Category category_of(guint event)
{
    int row = choice_find(event_kinds[event].name, CHOICES(stalls));

    return row < 0 ? CATEGORY_RETIRING : stalls[row].category;
}

static gboolean set_weight(CycleModel *model, const char *text, GError **error)
{
    g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, "=")));
    int event = choice_find_in_any_case(name, CHOICES(event_kinds));

    if (!g_regex_match_simple("^[^=]+= *(?=\\.?[0-9])[0-9]{0,6}(\\.[0-9]{0,3})? *$", text,
                              G_REGEX_RAW, 0)) {
        return fail(error,
                    "--weights takes EVENT=CYCLES,... with up to 3 decimals after a point, such as "
                    "Ir=0.3,Bim=20, and not '%s'",
                    text);
    }
    if (event < 0) {
        g_autofree char *hint = suggestion(name, CHOICES(event_kinds));
        return fail(error, "--weights has '%s', which is no counted event%s", name, hint);
    }
    model->millicycles[event] = llround(MILLI * g_ascii_strtod(strchr(text, '=') + 1, NULL));
    return TRUE;
}

gboolean cycle_model_parse(CycleModel *model, const char *weights, GError **error)
{
    g_autofree char *all = g_strjoin(",", DEFAULT_WEIGHTS, weights, NULL);
    g_auto(GStrv) items = g_strsplit(all, ",", -1);

    *model = (CycleModel){0};
    for (char **item = items; *item; item++) {
        if (!set_weight(model, *item, error)) {
            return FALSE;
        }
    }
    return cycle_model_events(model) || fail(error, "--weights leaves no event with a weight");
}

char *cycle_model_describe(const CycleModel *model)
{
    GString *text = g_string_new(CYCLES_EVENT " is a model of cycles, not a measurement: ");
    const char *plus = "";

    for (guint event = 0; event < EVENT_COUNT; event++) {
        if (model->millicycles[event]) {
            g_string_append_printf(text, "%s%.9g %s", plus,
                                   (double)model->millicycles[event] / MILLI,
                                   event_kinds[event].name);
            plus = " + ";
        }
    }
    return g_string_free(text, FALSE);
}

guint cycle_model_events(const CycleModel *model)
{
    guint events = 0;

    for (guint event = 0; event < EVENT_COUNT; event++) {
        events |= (guint)(model->millicycles[event] > 0) << event;
    }
    return events;
}

void cycle_model_add_options(const CycleModel *model, GStrvBuilder *options)
{
    const char *last = NULL; /* the events of one option are neighbours */

    for (guint event = 0; event < EVENT_COUNT; event++) {
        const char *option = category_of(event) == CATEGORY_BAD_SPECULATION
                                 ? cycles_predictor
                                 : event_kinds[event].tool_option;
        if (model->millicycles[event] && option && g_strcmp0(option, last) != 0) {
            g_strv_builder_add(options, last = option);
        }
    }
}

CycleModel cycle_model_part(const CycleModel *model, Category category)
{
    CycleModel part = {0};

    for (guint event = 0; event < EVENT_COUNT; event++) {
        part.millicycles[event] = category_of(event) == category ? model->millicycles[event] : 0;
    }
    return part;
}

static Count weighted_sum(const Count *millicycles, const Count *costs, guint n_events)
{
    unsigned __int128 sum = MILLI / 2;

    for (guint i = 0; i < n_events; i++) {
        sum += (unsigned __int128)millicycles[i] * costs[i];
    }
    return MIN(sum / MILLI, COUNT_MAX);
}

Count cycles_estimate(const CycleModel *model, const Count *costs)
{
    return weighted_sum(model->millicycles, costs, EVENT_COUNT);
}

/* A model's weights, in the order of one profile's events. */
typedef struct Weights {
    Count millicycles[PROFILE_MAX_EVENTS];
    guint n_events;
} Weights;

static Weights weights_for(const CycleModel *model, const Profile *profile)
{
    Weights weights = {.n_events = profile->n_events};

    for (guint i = 0; i < profile->n_events; i++) {
        int event = choice_find(profile->events[i], CHOICES(event_kinds));
        weights.millicycles[i] = event < 0 ? 0 : model->millicycles[event];
    }
    return weights;
}

Count cycles_estimate_in(const CycleModel *model, const Profile *profile, const Count *costs)
{
    Weights weights = weights_for(model, profile);

    return weighted_sum(weights.millicycles, costs, weights.n_events);
}

static gboolean check_profile(const CycleModel *model, const Profile *profile, GError **error)
{
    for (guint event = 0; event < EVENT_COUNT; event++) {
        const char *name = event_kinds[event].name;
        if (model->millicycles[event] && profile_event(profile, name) < 0) {
            g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
            g_strv_builder_add(builder, "tcgprof record");
            cycle_model_add_options(model, builder);
            g_auto(GStrv) words = g_strv_builder_end(builder);
            g_autofree char *command = g_strjoinv(" -t ", words);
            return fail(error,
                        "%s has no %s, which the model of cycles needs: use `%s`, or give "
                        "`-- COMMAND` in place of the profile",
                        profile->path, name, command);
        }
    }
    return TRUE;
}

static void set_estimate(const Weights *weights, Count *costs)
{
    costs[weights->n_events] = weighted_sum(weights->millicycles, costs, weights->n_events);
}

static void extend(Profile *profile, const Weights *weights, Count **costs)
{
    *costs = memcpy(profile_new_costs(profile, NULL), *costs, weights->n_events * sizeof(Count));
    set_estimate(weights, *costs);
}

static void extend_function(Profile *profile, const Weights *weights, Function *function)
{
    extend(profile, weights, &function->self);
    extend(profile, weights, &function->inclusive);
    FOREACH (FunctionFile, portion, function->files) {
        extend(profile, weights, &portion->self);
        extend(profile, weights, &portion->called);
        FOREACH_ITEM (Site, site, portion->sites) {
            extend(profile, weights, &site->costs);
        }
    }
    FOREACH (Call, call, function->callees) {
        extend(profile, weights, &call->inclusive);
    }
}

gboolean cycles_add_event(const CycleModel *model, Profile *profile, GError **error)
{
    Weights weights = weights_for(model, profile);

    if (!check_profile(model, profile, error)) {
        return FALSE;
    }
    if (profile->n_events == PROFILE_MAX_EVENTS || profile_event(profile, CYCLES_EVENT) >= 0) {
        return fail(error, "%s has too many events, or a " CYCLES_EVENT " of its own",
                    profile->path);
    }
    profile->events[profile->n_events++] = profile_intern(profile, CYCLES_EVENT);
    set_estimate(&weights, profile->totals);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        set_estimate(&weights, profile->phases[phase]);
    }
    FOREACH (Function, function, profile->functions) {
        extend_function(profile, &weights, function);
    }
    FOREACH (Context, context, profile->contexts) {
        extend(profile, &weights, &context->self);
        extend(profile, &weights, &context->inclusive);
    }
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        FOREACH_ITEM (Record, record, profile->records[kind]) {
            extend(profile, &weights, &record->costs);
            record->costs[weights.n_events] *= kind <= RECORD_INLINE; /* the others have only Ir */
        }
    }
    return TRUE;
}
