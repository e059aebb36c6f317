/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Grouping the translate phase by the translator's stages. A call stack belongs to the innermost
 * stage that one of its functions begins, so the rows add up to the phase.
 */
#include "analysis/group.h"

#include "analysis/names.h"
#include "base/error.h"

typedef enum Pass {
    PASS_FINISH, /* whatever else tb_gen_code does */
    PASS_EMIT,   /* whatever else tcg_gen_code does */
    PASS_SETUP,  /* from here on, a pass has all that it calls */
    PASS_FRONT_END,
    PASS_OPTIMISER,
    PASS_LIVENESS,
    PASS_COUNT,
} Pass;

static const struct {
    const char *name;
    const char *needs; /* without this symbol, its cost would pass for another's */
} passes[PASS_COUNT] = {
    [PASS_FINISH] = {"finishing and linking", NULL},
    [PASS_EMIT] = {"register allocation and emission", "tcg_gen_code"},
    [PASS_SETUP] = {"set-up", NULL},
    [PASS_FRONT_END] = {"front end", "translator_loop"},
    [PASS_OPTIMISER] = {"optimiser", "tcg_optimize"},
    [PASS_LIVENESS] = {"liveness", "liveness_pass_1"},
};

static const struct {
    const char *pattern;
    Pass pass;
} beginnings[] = {
    {"tcg_tb_alloc", PASS_SETUP},
    {"tcg_func_start", PASS_SETUP},
    {"get_page_addr_code_hostp", PASS_SETUP},
    {"gen_intermediate_code", PASS_FRONT_END},
    {"*_translate_code", PASS_FRONT_END},
    {"translator_loop", PASS_FRONT_END},
    {"tcg_optimize", PASS_OPTIMISER},
    {"reachable_code_pass", PASS_LIVENESS},
    {"liveness_pass_?", PASS_LIVENESS},
    {"tcg_gen_code", PASS_EMIT},
};

/* PASS_FINISH if it begins none. */
static Pass pass_begun_by(const char *function)
{
    g_autofree char *name = portable_name(function);

    for (guint i = 0; i < G_N_ELEMENTS(beginnings); i++) {
        if (g_pattern_match_simple(beginnings[i].pattern, name)) {
            return beginnings[i].pass;
        }
    }
    return PASS_FINISH;
}

static void warn_about_inlined(Grouping *grouping, const Pass *begun)
{
    FOREACH_ITEM (const Inlined, inlined, grouping->profile->inlined) {
        Pass pass = begun[inlined->function->index] == PASS_EMIT ? pass_begun_by(inlined->name)
                                                                 : PASS_FINISH;
        if (pass > PASS_SETUP) {
            g_ptr_array_add(
                grouping->warnings,
                g_strdup_printf("%s was inlined into %s, and so counts as %s, not as %s",
                                inlined->name, inlined->function->name, passes[PASS_EMIT].name,
                                passes[pass].name));
        }
    }
}

static gboolean add_rows(Grouping *grouping, Count costs[][PROFILE_MAX_EVENTS], Count calls,
                         GError **error)
{
    for (Pass pass = 0; calls > 0 && pass < PASS_COUNT; pass++) {
        if (passes[pass].needs && costs[pass][0] == 0) {
            return fail(error,
                        "%s cannot tell the translator's passes apart, for it has no function %s: "
                        "use a QEMU that is not stripped, built without link-time optimisation",
                        grouping->profile->path, passes[pass].needs);
        }
        Group *group = grouping_add(grouping, passes[pass].name, passes[pass].name, "");
        group_add_self(grouping, group, costs[pass], costs[pass]);
        group->calls = calls;
    }
    return TRUE;
}

gboolean group_by_pass(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    g_autofree Pass *begun = g_new0(Pass, profile->functions->len);
    g_autofree Pass *of_context = g_new0(Pass, profile->contexts->len);
    Count costs[PASS_COUNT][PROFILE_MAX_EVENTS] = {0};
    Count calls = 0;

    if (!profile_require_phases(profile, error)) {
        return FALSE;
    }
    FOREACH (const Function, function, profile->functions) {
        begun[function->index] = function->is_jit ? PASS_FINISH : pass_begun_by(function->name);
    }
    FOREACH (const Context, context, profile->contexts) {
        if (context->phase != PHASE_TRANSLATE) {
            continue;
        }
        gboolean is_outermost = !context->parent || context->parent->phase != PHASE_TRANSLATE;
        Pass outer = is_outermost ? PASS_FINISH : of_context[context->parent->index];
        Pass pass = outer >= PASS_SETUP ? outer : MAX(outer, begun[context->function->index]);

        of_context[context->index] = pass;
        costs_add(costs[pass], context->self, profile->n_events);
        calls = count_sum(calls, is_outermost ? context->calls : 0);
    }
    warn_about_inlined(grouping, begun);
    return add_rows(grouping, costs, calls, error);
}
