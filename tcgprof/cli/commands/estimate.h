/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The estimate of cycles on a command line: --weights, recording what the model needs, and adding
 * the event. Nothing is recorded or added unless the estimate is wanted.
 */
#ifndef TCGPROF_COMMANDS_ESTIMATE_H
#define TCGPROF_COMMANDS_ESTIMATE_H

#include "query/cycles.h"
#include "commands/arguments.h"

typedef struct Estimate {
    char *weights;
    gboolean is_wanted;
    CycleModel model;
} Estimate;

#define WEIGHTS_ENTRY(weights)                                                          \
    {                                                                                   \
        "weights", 0, 0, G_OPTION_ARG_FILENAME, weights,                                \
            "Change the model of cycles, " CYCLES_EVENT ", as in Ir=0.3,Bim=20", "LIST" \
    }

/*
 * Call it before arguments_need_event(). These two return FALSE once they have printed an error
 * and set the status.
 */
gboolean estimate_prepare(Estimate *estimate, Arguments *arguments, gboolean is_wanted);

/* Gives the profile the event CYCLES_EVENT. */
gboolean estimate_apply(const Estimate *estimate, Arguments *arguments, Profile *profile);

/* The model, or NULL if it is not wanted. */
const CycleModel *estimate_model(const Estimate *estimate);

#endif
