/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The key that splits the translate phase by the translator's stages. */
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
    FOREACH_ITEM (const Record, record, grouping->profile->records[RECORD_INLINE]) {
        Pass pass =
            record->at.function == function ? pass_begun_by(record->at.inlined) : PASS_COUNT;
        if (pass > PASS_SETUP && pass < PASS_COUNT) {
            grouping_warn(grouping, "%s was inlined into %s, and so counts as %s, not as %s",
                          record->at.inlined, function->name, passes[outer].name,
                          passes[pass].name);
        }
    }
}

/* The state has the Pass that each function begins. The groups are in the order of the passes. */
static gboolean find_beginnings(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    Pass *begun = grouping->state =
        arena_alloc(&grouping->arena, (profile->functions->len + 1) * sizeof(Pass));
    gboolean is_called[PASS_COUNT + 1] = {0};

    FOREACH (const Function, function, profile->functions) {
        begun[function->index] = function->is_jit ? PASS_COUNT : pass_begun_by(function->name);
    }
    FOREACH (const Function, function, profile->functions) {
        if (begun[function->index] < PASS_SETUP) {
            warn_about_inlined(grouping, function, begun[function->index]);
            FOREACH (const Call, call, function->callees) {
                is_called[begun[call->callee->index]] = TRUE;
            }
        }
    }
    /* A selection may leave out the calls of a pass, but not its function. */
    for (guint i = 0; profile->is_narrowed && !profile_selects_only_a_phase(profile) &&
                      i < profile->functions->len;
         i++) {
        is_called[begun[i]] = TRUE;
    }
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        grouping_add_name(grouping, passes[pass].name);
        if (passes[pass].needs && !is_called[pass] && profile->phases[PHASE_TRANSLATE][0]) {
            return fail(
                error,
                "%s cannot tell the translator's passes apart, for %s or its caller has no "
                "symbol: use a QEMU that is not stripped, built without link-time optimisation",
                profile->path, passes[pass].needs);
        }
    }
    return profile_require_phases(profile, error);
}

/* The outermost call from one pass into a later one decides, but within tcg_gen_code the next. */
static Group *find_pass(Grouping *grouping, const Row *row)
{
    const Pass *begun = grouping->state;
    Pass pass = PASS_FINISH;

    for (const Context *call = row->context; call->parent && call->parent->phase == PHASE_TRANSLATE;
         call = call->parent) {
        Pass inner = begun[call->function->index];
        Pass outer = begun[call->parent->function->index];
        if (outer < PASS_SETUP && outer < inner && inner < PASS_COUNT &&
            (inner >= PASS_SETUP || pass < PASS_SETUP)) {
            pass = inner;
        }
    }
    if (row->at.phase != PHASE_TRANSLATE) {
        return NULL;
    }
    /* Past the bound on stacks, the outer passes also have the cost of calls that were merged. */
    return pass < PASS_SETUP && grouping->profile->contexts_merged_at
               ? grouping_add_name(grouping, "(not split: stacks were merged)")
               : grouping->groups->pdata[pass];
}

static void count_tbs(Grouping *grouping)
{
    FOREACH (const Function, function, grouping->profile->functions) {
        for (guint i = 0; g_str_equal(function->name, "tb_gen_code") && i < grouping->groups->len;
             i++) {
            Group *group = grouping->groups->pdata[i];
            group->calls = count_sum(group->calls, group->cost[0] ? function->calls : 0);
        }
    }
}

const KeyRules pass_rules = {.find = find_pass, .prepare = find_beginnings, .finish = count_tbs};
