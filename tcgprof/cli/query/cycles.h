/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A model of cycles: a weighted sum of the counted events, which docs/cycles.md describes. Reports
 * take it as one more event. No file holds it, so that any weights apply to any profile or
 * baseline.
 */
#ifndef TCGPROF_QUERY_CYCLES_H
#define TCGPROF_QUERY_CYCLES_H

#include "format/events.h"
#include "format/profile.h"

#define CYCLES_EVENT "CEst" /* KCachegrind's name for its own such sum */

/* The top level of the top-down method. */
typedef enum Category {
    CATEGORY_RETIRING,
    CATEGORY_BAD_SPECULATION,
    CATEGORY_FRONT_END,
    CATEGORY_BACK_END,
    CATEGORY_COUNT,
} Category;

typedef struct CycleModel {
    Count millicycles[EVENT_COUNT]; /* for one of each of event_kinds[] */
} CycleModel;

/* The tool's option for the predictor that the default weights go with. */
extern const char cycles_predictor[];

/* The default weights, changed by `weights`: "EVENT=CYCLES,...", or NULL. */
gboolean cycle_model_parse(CycleModel *model, const char *weights, GError **error);

/* "CEst is a model of cycles, not a measurement: 0.25 Ir + 15 Bcm + ...". The caller frees it. */
char *cycle_model_describe(const CycleModel *model);

/* A bit for each event that has a weight. */
guint cycle_model_events(const CycleModel *model);

/* Adds the tool's options that count those events. */
void cycle_model_add_options(const CycleModel *model, GStrvBuilder *options);

/* The part of a model that is in one category. */
CycleModel cycle_model_part(const CycleModel *model, Category category);

/* To the nearest cycle. `costs` is in the order of event_kinds[]. */
Count cycles_estimate(const CycleModel *model, const Count *costs);

/* The same, for `costs` in the order of the profile's events. */
Count cycles_estimate_in(const CycleModel *model, const Profile *profile, const Count *costs);

/* Gives every cost a last event, CYCLES_EVENT. Fails if an event that has a weight is missing. */
gboolean cycles_add_event(const CycleModel *model, Profile *profile, GError **error);

#endif
