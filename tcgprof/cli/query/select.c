/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/select.h"

#include "base/error.h"
#include "base/text.h"
#include "format/build.h"
#include "format/narrow.h"
#include "names/names.h"
#include "names/namesakes.h"
#include "query/group.h"

struct Sieve {
    const Profile *profile;
    GPtrArray *groupings; /* Grouping, for each condition: it names the rows */
    guint64 matched;      /* a bit for each condition that some row has met */
};

Sieve *sieve_new(const Profile *profile, GError **error)
{
    g_autoptr(Sieve) sieve = g_new0(Sieve, 1);

    sieve->profile = profile;
    sieve->groupings = g_ptr_array_new_with_free_func((GDestroyNotify)grouping_free);
    FOREACH_ITEM (const Condition, condition, profile->conditions) {
        Grouping *grouping = grouping_new_prepared(profile, key_named(condition->key), GROUP_EXACT,
                                                   NULL, NULL, error);
        if (!grouping) {
            return NULL;
        }
        g_ptr_array_add(sieve->groupings, grouping);
    }
    return g_steal_pointer(&sieve);
}

void sieve_free(Sieve *sieve)
{
    g_ptr_array_unref(sieve->groupings);
    g_free(sieve);
}

/* A value can be given without its folders, its "jit:", or what compilers append to a name. */
static gboolean group_matches(Grouping *grouping, const Group *group, const char *pattern)
{
    const char *value = group_value(grouping, group);
    g_autofree char *bare = name_without_source(group->name);
    g_autofree char *plain = portable_name(bare);
    g_autofree char *number = group->process ? g_strdup_printf("%u", group->process->number) : NULL;
    const char *const forms[] = {
        value,
        text_basename(value),
        plain,
        g_str_has_prefix(plain, NAME_JIT_PREFIX) ? plain + strlen(NAME_JIT_PREFIX) : plain,
        number ? number : value,
    };

    for (guint i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (g_pattern_match_simple(pattern, forms[i])) {
            return TRUE;
        }
    }
    return grouping->key->rules->matches && grouping->key->rules->matches(group, pattern);
}

gboolean sieve_passes(Sieve *sieve, const Row *row)
{
    gboolean passes = TRUE;

    for (guint i = 0; i < sieve->groupings->len; i++) {
        Grouping *grouping = sieve->groupings->pdata[i];
        const char *pattern = g_array_index(sieve->profile->conditions, Condition, i).pattern;
        Group *group = grouping->key->rules->find(grouping, row);

        if (group && !group->is_selected) {
            group->is_selected = group_matches(grouping, group, pattern) ? 1 : -1;
        }
        gboolean is_met = group ? group->is_selected > 0 : g_str_equal(pattern, NAME_NONE);
        sieve->matched |= (guint64)is_met << MIN(i, 63);
        passes &= is_met;
    }
    return passes;
}

guint selection_needs(const Profile *profile, const char **cause)
{
    guint needs = profile->is_within ? DIM_STACK : 0;

    FOREACH_ITEM (const Condition, condition, profile->conditions) {
        needs |= keys_need((const Key *[]){key_named(condition->key), NULL}, cause);
    }
    return needs;
}

gboolean selection_require_stacks(const Profile *profile, GError **error)
{
    return !profile->selection || profile->is_narrowed ||
           fail(error,
                "the call stacks of %s cannot be narrowed by %s; `top` and `diff` may take it",
                profile->path, profile->selection);
}

/* Applying a selection to one profile. */
typedef struct Selector {
    Profile *profile;
    Sieve *sieve;
    gboolean *is_wanted; /* by context */
    Count totals[PROFILE_MAX_EVENTS];
} Selector;

static void want_context(const Row *row, gpointer data)
{
    Selector *selector = data;

    selector->is_wanted[row->context->index] = sieve_passes(selector->sieve, row);
}

static void add_to_totals(const Row *row, gpointer data)
{
    Selector *selector = data;

    if (sieve_passes(selector->sieve, row) && row->cost) {
        costs_add(selector->totals, row->cost, selector->profile->n_events);
    }
}

/* Returns whether the profile has a function of that name. */
static gboolean want_within(const Selector *selector, const char *name, GError **error)
{
    Profile *profile = selector->profile;
    g_autoptr(GPtrArray) functions = profile_find_functions(profile, name, error);
    g_autofree gboolean *is_named = g_new0(gboolean, profile->functions->len);
    g_autofree gboolean *is_within = g_new0(gboolean, profile->contexts->len);

    for (guint i = 0; functions && i < functions->len; i++) {
        const Function *function = functions->pdata[i];
        is_named[function->index] = TRUE;
        if (i == 0 && function->is_jit && !profile->has_guest_stacks) {
            profile_warn(
                profile,
                "%s has no guest stacks, so --within %s leaves out the guest functions that it "
                "calls: record with -g",
                profile->path, name);
        }
    }
    FOREACH (const Context, context, profile->contexts) {
        is_within[context->index] = is_named[context->function->index] ||
                                    (context->parent && is_within[context->parent->index]);
        selector->is_wanted[context->index] &= is_within[context->index];
    }
    return functions != NULL;
}

static void describe(Profile *profile, const Selection *selection)
{
    g_autoptr(GString) text = g_string_new(NULL);

    FOREACH_ITEM (const Condition, given, selection->conditions) {
        Condition condition = {given->key, profile_intern(profile, given->pattern)};
        g_array_append_val(profile->conditions, condition);
        g_string_append_printf(text, " --where %s=%s", condition.key, condition.pattern);
        if (g_str_equal(condition.key, BY_PHASE->name) &&
            choice_find(condition.pattern, PHASES) >= 0) {
            profile->only_phase = condition.pattern;
        }
    }
    for (const char *const *name = selection->within; *name; name++) {
        g_string_append_printf(text, " --within %s", *name);
    }
    profile->is_within = selection->within[0] != NULL;
    profile->selection = profile_intern(profile, text->str + 1);
}

/* `missing` has an error for each name that no profile so far has had. */
static void narrow(Selector *selector, const Selection *selection, const Scan *scan,
                   GPtrArray *missing)
{
    Profile *profile = selector->profile;
    g_autofree gboolean *is_wanted = selector->is_wanted =
        g_new0(gboolean, profile->contexts->len + 1);
    const char *selected = g_steal_pointer(&profile->selection); /* names are sought in it all */

    stacks_table->scan(&(Scan){profile, scan->needs, scan->cause, want_context, selector});
    for (guint i = 0; selection->within[i]; i++) {
        GError **error = (GError **)&missing->pdata[i];
        gboolean was_found = !*error;
        g_clear_error(error);
        want_within(selector, selection->within[i], was_found ? NULL : error);
    }
    profile->selection = selected;
    profile_narrow(profile, is_wanted,
                   profile_selects_only_a_phase(profile) ? "(not split within a phase)"
                                                         : "(not split within the selection)");
    selector->is_wanted = NULL;
}

static gboolean select_in(Profile *profile, const Selection *selection, guint64 *matched,
                          GPtrArray *missing, GError **error)
{
    Selector selector = {.profile = profile};
    Scan scan = {profile, .visit = add_to_totals, .data = &selector};

    describe(profile, selection);
    scan.needs = selection_needs(profile, &scan.cause);

    g_autoptr(Sieve) sieve = selector.sieve = sieve_new(profile, error);
    const CostTable *table = cost_table_for(profile, 0, scan.needs);
    if (!sieve) {
        return FALSE;
    }
    if (!table) {
        return fail(error, "%s cannot answer %s: record it %s", profile->path, profile->selection,
                    profile->format ? "again, since an earlier tcgprof kept less" : "with tcgprof");
    }
    gboolean narrows = !(scan.needs & ~cost_table_dimensions(stacks_table, profile));

    /* Without guest stacks, only the other tables know what a guest function's translation cost. */
    gboolean adds_up = !narrows || (scan.needs & DIM_GUEST && table != stacks_table);
    if (adds_up) {
        cost_table_scan(table, &scan);
    }
    if (narrows) {
        narrow(&selector, selection, &scan, missing);
    }
    for (guint event = 0; adds_up && event < profile->n_events; event++) {
        profile->totals[event] = MAX(selector.totals[event], narrows ? profile->totals[event] : 0);
    }
    *matched |= sieve->matched;
    return TRUE;
}

static void error_free(gpointer error)
{
    g_clear_error((GError **)&error);
}

gboolean selection_apply(const Selection *selection, const GPtrArray *profiles, GError **error)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(error_free);
    guint64 matched = 0;

    for (const char *const *name = selection->within; *name; name++) {
        g_ptr_array_add(missing, g_error_new_literal(G_FILE_ERROR, 0, *name));
    }
    FOREACH (Profile, profile, profiles) {
        if (!select_in(profile, selection, &matched, missing, error)) {
            return FALSE;
        }
    }
    FOREACH (const GError, why, missing) {
        if (why) {
            return fail(error, "%s", why->message);
        }
    }
    for (guint i = 0; i < selection->conditions->len; i++) {
        const Condition *condition = &g_array_index(selection->conditions, Condition, i);
        if (!(matched >> MIN(i, 63) & 1) && choice_find(condition->pattern, PHASES) < 0) {
            return fail(
                error,
                "no %s matches '%s'; `tcgprof top --by %s` lists them, and * and ? are wildcards",
                condition->key, condition->pattern, condition->key);
        }
    }
    return TRUE;
}
