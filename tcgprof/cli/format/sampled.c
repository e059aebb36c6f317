/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/sampled.h"

#include "base/foreach.h"
#include "format/build.h"

#include <string.h>

Count division_take(Division *division, Count weight)
{
    Count part = weight >= division->weight
                     ? division->amount
                     : (Count)((unsigned __int128)division->amount * weight / division->weight);

    division->amount -= part;
    division->weight -= MIN(weight, division->weight);
    return part;
}

static void lengthen(Profile *profile, Count **costs)
{
    *costs =
        memcpy(profile_new_costs(profile, NULL), *costs, (profile->n_events - 1) * sizeof(Count));
}

static void lengthen_function(Profile *profile, Function *function)
{
    lengthen(profile, &function->self);
    lengthen(profile, &function->inclusive);
    FOREACH (FunctionFile, portion, function->files) {
        lengthen(profile, &portion->self);
        lengthen(profile, &portion->called);
        FOREACH_ITEM (Site, site, portion->sites) {
            lengthen(profile, &site->costs);
        }
    }
    FOREACH (Call, call, function->callees) {
        lengthen(profile, &call->inclusive);
    }
}

int sampled_event(Profile *profile, const char *name)
{
    int event = profile_event(profile, name);

    if (event >= 0 || profile->n_events == PROFILE_MAX_EVENTS) {
        return event;
    }
    profile->events[profile->n_events++] = profile_intern(profile, name);
    FOREACH (Function, function, profile->functions) {
        lengthen_function(profile, function);
    }
    FOREACH (Context, context, profile->contexts) {
        lengthen(profile, &context->self);
        lengthen(profile, &context->inclusive);
    }
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        FOREACH_ITEM (Record, record, profile->records[kind]) {
            lengthen(profile, &record->costs);
        }
    }
    return (int)profile->n_events - 1;
}

void sampled_add(Profile *profile, FunctionFile *portion, guint site, guint event, Count cost)
{
    g_array_index(portion->sites, Site, site).costs[event] += cost;
    portion->self[event] += cost;
    portion->function->self[event] += cost;
    profile->totals[event] += cost;
}

guint sampled_new_site(Profile *profile, FunctionFile *portion, guint64 address, Function *callee)
{
    Site site = {.address = address, .callee = callee, .costs = profile_new_costs(profile, NULL)};

    return g_array_append_val(portion->sites, site)->len - 1;
}

/* The sites of a call share its cost as they share the first event. */
static void divide_among_sites(Profile *profile, Function *caller, guint event, Division *by_callee)
{
    FOREACH (const Call, call, caller->callees) {
        by_callee[call->callee->index] = (Division){call->inclusive[event], call->inclusive[0]};
    }
    FOREACH (FunctionFile, portion, caller->files) {
        FOREACH_ITEM (Site, site, portion->sites) {
            if (site->callee) {
                site->costs[event] = division_take(&by_callee[site->callee->index], site->costs[0]);
                portion->called[event] += site->costs[event];
            }
        }
    }
    FOREACH (const Call, call, caller->callees) {
        Count rest = by_callee[call->callee->index].amount;

        if (rest > 0) {
            FunctionFile *portion = profile_function_file(profile, caller, caller->file);
            guint site = sampled_new_site(profile, portion, 0, call->callee);

            g_array_index(portion->sites, Site, site).costs[event] = rest;
            portion->called[event] += rest;
        }
    }
}

void sampled_finish(Profile *profile, guint event, Count n_samples)
{
    Function *root = profile_root(profile);
    g_autofree Division *by_callee = g_new0(Division, profile->functions->len);

    profile->periods[event] = MAX(profile->totals[event] / MAX(n_samples, 1), 1);
    profile_add_up_contexts(profile);
    FOREACH (const Context, context, profile->contexts) {
        if (context->inclusive[event] > 0 && !context_is_recursive(context)) {
            Function *caller = context->parent ? context->parent->function : root;

            profile_call(profile, caller, context->function)->inclusive[event] +=
                context->inclusive[event];
        }
    }
    FOREACH (Function, function, profile->functions) {
        divide_among_sites(profile, function, event, by_callee);
    }
    profile_finish(profile);
}
