/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "commands/estimate.h"

#include <string.h>

gboolean estimate_prepare(Estimate *estimate, Arguments *arguments, gboolean is_wanted)
{
    g_autoptr(GError) error = NULL;

    estimate->is_wanted = is_wanted;
    if (estimate->weights && !is_wanted) {
        arguments->status = report_usage(arguments, "--weights goes with `--event " CYCLES_EVENT
                                                    "` or `stat --top-down`");
    } else if (!cycle_model_parse(&estimate->model, estimate->weights, &error)) {
        arguments->status = report_error(error);
    } else if (is_wanted) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        cycle_model_add_options(&estimate->model, builder);
        g_auto(GStrv) options = g_strv_builder_end(builder);
        for (char **option = options; *option; option++) {
            arguments_need_option(arguments, *option);
        }
    }
    return arguments->status == STATUS_OK;
}

gboolean estimate_apply(const Estimate *estimate, Arguments *arguments, Profile *profile)
{
    g_autoptr(GError) error = NULL;
    const char *options = profile_setting(profile, "options");

    if (estimate->is_wanted && !cycles_add_event(&estimate->model, profile, &error)) {
        arguments->status = report_error(error);
        return FALSE;
    }
    if (estimate->is_wanted && !estimate->weights && options &&
        !strstr(options, cycles_predictor)) {
        print_warning("the default weights are for %s, and %s has another predictor's misses",
                      cycles_predictor, profile->path);
    }
    return TRUE;
}

const CycleModel *estimate_model(const Estimate *estimate)
{
    return estimate->is_wanted ? &estimate->model : NULL;
}
