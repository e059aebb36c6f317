/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Grouping the translate phase by the translator's stages. The phase starts out as one row, and
 * each call that begins a stage moves its cost to that stage's. So the rows add up to the phase,
 * and stay exact when stacks were merged.
 */
#include "query/group.h"

#include "names/names.h"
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
    {"tb_gen_code", PASS_FINISH},
    {"setjmp_gen_code", PASS_FINISH},
    {"tcg_gen_code", PASS_EMIT},
    {"tcg_tb_alloc", PASS_SETUP},
    {"tcg_func_start", PASS_SETUP},
    {"get_page_addr_code_hostp", PASS_SETUP},
    {"gen_intermediate_code", PASS_FRONT_END},
    {"*_translate_code", PASS_FRONT_END},
    {"translator_loop", PASS_FRONT_END},
    {"tcg_optimize", PASS_OPTIMISER},
    {"reachable_code_pass", PASS_LIVENESS},
    {"liveness_pass_?", PASS_LIVENESS},
};

/* PASS_COUNT if it begins none. */
static Pass pass_begun_by(const char *function)
{
    g_autofree char *name = portable_name(function);

    for (guint i = 0; i < G_N_ELEMENTS(beginnings); i++) {
        if (g_pattern_match_simple(beginnings[i].pattern, name)) {
            return beginnings[i].pass;
        }
    }
    return PASS_COUNT;
}

static void warn_about_inlined(Grouping *grouping, const Function *function, Pass outer)
{
    FOREACH_ITEM (const Inlined, inlined, grouping->profile->inlined) {
        Pass pass = inlined->function == function ? pass_begun_by(inlined->name) : PASS_COUNT;
        if (pass > PASS_SETUP && pass < PASS_COUNT) {
            g_ptr_array_add(
                grouping->warnings,
                g_strdup_printf("%s was inlined into %s, and so counts as %s, not as %s",
                                inlined->name, function->name, passes[outer].name,
                                passes[pass].name));
        }
    }
}

/* Gives each stage the calls that `function` makes to it, and notes that they are in `outer`'s too.
 */
static void add_stages(const Profile *profile, const Function *function, Pass outer,
                       Count costs[][PROFILE_MAX_EVENTS], Count inner[][PROFILE_MAX_EVENTS])
{
    FOREACH (const Call, call, function->callees) {
        Pass pass = pass_begun_by(call->callee->name);
        if (pass > outer && pass < PASS_COUNT) {
            costs_add(costs[pass], call->inclusive, profile->n_events);
            costs_add(inner[outer], call->inclusive, profile->n_events);
        }
    }
}

static gboolean add_rows(Grouping *grouping, Count costs[][PROFILE_MAX_EVENTS], Count calls,
                         GError **error)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        if (passes[pass].needs && costs[pass][0] == 0) {
            return fail(
                error,
                "%s cannot tell the translator's passes apart, for %s or its caller has no "
                "symbol: use a QEMU that is not stripped, built without link-time optimisation",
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
    Count costs[PASS_COUNT][PROFILE_MAX_EVENTS] = {0};
    Count inner[PASS_SETUP][PROFILE_MAX_EVENTS] = {0};
    Count calls = 0;

    if (!profile_require_phases(profile, error)) {
        return FALSE;
    }
    if (profile->phases[PHASE_TRANSLATE][0] == 0) {
        return TRUE;
    }
    costs_add(costs[PASS_FINISH], profile->phases[PHASE_TRANSLATE], profile->n_events);
    FOREACH (const Function, function, profile->functions) {
        Pass pass = function->is_jit ? PASS_COUNT : pass_begun_by(function->name);
        if (pass < PASS_SETUP) {
            add_stages(profile, function, pass, costs, inner);
            warn_about_inlined(grouping, function, pass);
        }
        if (g_str_equal(function->name, "tb_gen_code")) {
            calls = count_sum(calls, function->calls);
        }
    }
    for (Pass pass = 0; pass < PASS_SETUP; pass++) {
        for (guint event = 0; event < profile->n_events; event++) {
            costs[pass][event] -= MIN(costs[pass][event], inner[pass][event]);
        }
    }
    return add_rows(grouping, costs, calls, error);
}
