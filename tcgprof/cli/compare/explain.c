/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/explain.h"

#include "base/text.h"
#include "compare/compare.h"
#include "compare/conclusion.h"
#include "compare/moves.h"

/* As fractions of a change: to follow it into one callee, and to name a callee or a reason. */
#define MOST 0.5
#define FAIR_PART 0.2
#define MAX_PARTS 3

typedef struct Explainer {
    const ExplainSpec *spec;
    Explanation *explanation;
    const Matching *matching;
    guint last;    /* the column of the last profile */
    int direction; /* 1 to explain a rise, and -1 a fall */
    GString *text;
} Explainer;

static gint64 difference(const Explainer *explainer, const Count *counts)
{
    return (gint64)counts[explainer->last] - (gint64)counts[0];
}

/* How far a stack moved the way that is being explained. What was unlisted counts at its bound. */
static double movement(const Explainer *explainer, const Stack *stack)
{
    double bound = stack->inclusive[0] ? 0 : (double)explainer->spec->unlisted * stack_depth(stack);

    return (double)explainer->direction * (double)difference(explainer, stack->inclusive) - bound;
}

/* The child of `parent`, or the root if that is NULL, that moved most and is not yet a step. */
static Stack *largest_child(const Explainer *explainer, const Stack *parent, Phase phase)
{
    Stack *largest = NULL;

    FOREACH (Stack, stack, explainer->explanation->stacks->all) {
        if (stack->parent == parent && stack->phase == phase &&
            movement(explainer, stack) > (largest ? movement(explainer, largest) : 0) &&
            !g_ptr_array_find(explainer->explanation->steps, stack, NULL)) {
            largest = stack;
        }
    }
    return largest;
}

/* Whether a profile has the function of a stack on any other. */
static gboolean runs_elsewhere(const Explainer *explainer, const Stack *stack, guint profile)
{
    FOREACH (const Stack, other, explainer->explanation->stacks->all) {
        if (other->name == stack->name && other->inclusive[profile]) {
            return TRUE;
        }
    }
    return FALSE;
}

/* For a stack that only one of the two profiles has. */
static void add_arrival(const Explainer *explainer, const Stack *stack)
{
    guint has = stack->inclusive[0] ? 0 : explainer->last;
    gboolean has_moved = runs_elsewhere(explainer, stack, explainer->last - has);
    g_autofree char *calls = count_to_text(stack->calls[has]);
    g_autofree char *each = each_to_text(stack->inclusive[has], stack->calls[has]);

    g_string_append_printf(explainer->text, ": %s, with %s calls of %s each",
                           has == 0 ? has_moved ? "no longer called from there" : "gone"
                           : explainer->spec->unlisted ? "new, or too cheap before to be listed"
                           : has_moved                 ? "newly called from there"
                                                       : "new",
                           calls, each);
}

/* More calls, or costlier calls? */
static void add_reason(const Explainer *explainer, const Stack *stack)
{
    const Count costs[2] = {stack->inclusive[0], stack->inclusive[explainer->last]};
    const Count calls[2] = {stack->calls[0], stack->calls[explainer->last]};

    if (costs[0] && !calls[0] && calls[1] && stack->function == stack->last_function &&
        !explainer->spec->unlisted) {
        g_string_append(explainer->text, ": new, and net of the callees that it took over");
        return;
    }
    if (stack->function->is_jit || g_str_equal(stack->name, NAME_UNMATCHED) ||
        (costs[0] && !calls[0]) || (costs[1] && !calls[1])) {
        return;
    }
    if (!costs[0] || !costs[1]) {
        return add_arrival(explainer, stack);
    }
    g_string_append(explainer->text, ": ");
    text_add_calls(explainer->text, "calls", costs, calls);
}

/* Adds `sign` times each line's self cost to `changes`: "FILE:LINE" in the new build -> double. */
static void add_lines(const Explainer *explainer, GTree *changes, const Profile *profile,
                      const Function *function, int sign)
{
    int event = profile_event(profile, explainer->spec->event);

    FOREACH (const FunctionFile, portion, function->files) {
        FOREACH_ITEM (const Site, site, portion->sites) {
            if (site->callee || !site->line) {
                continue;
            }
            guint64 shifted =
                matching_line(explainer->matching, profile, portion->file, site->line);
            char *line =
                g_strdup_printf("%s%s:%" G_GUINT64_FORMAT, shifted ? "" : "the removed line ",
                                text_basename(portion->file), shifted ? shifted : site->line);
            double *change = g_tree_lookup(changes, line);
            double sum = (change ? *change : 0) + sign * (double)site->costs[event];
            g_tree_insert(changes, line, g_memdup2(&sum, sizeof sum));
        }
    }
}

static int compare_lines(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return g_strcmp0(a, b);
}

/* If the lines rose and fell by much more than their sum, only the file is named. */
static void add_place(const Explainer *explainer, const Stack *stack)
{
    const ExplainSpec *spec = explainer->spec;
    g_autoptr(GTree) changes = g_tree_new_full(compare_lines, NULL, g_free, g_free);
    const Function *function = stack->last_function;
    double net = 0, gross = 0;
    guint n_named = 0;

    if (spec->n_profiles == 2 && stack->function != function) {
        add_lines(explainer, changes, spec->profiles[0], stack->function, -explainer->direction);
        add_lines(explainer, changes, spec->profiles[1], function, explainer->direction);
    }
    FOREACH_NODE (node, changes) {
        net += *(double *)g_tree_node_value(node);
        gross += ABS(*(double *)g_tree_node_value(node));
    }
    FOREACH_NODE (node, changes) {
        if (!stack->is_inferred && net >= gross * MOST &&
            *(double *)g_tree_node_value(node) > net * FAIR_PART) {
            g_string_append_printf(explainer->text, "%s%s", n_named++ ? " and " : " at ",
                                   (const char *)g_tree_node_key(node));
        }
    }
    if (!n_named && !g_str_equal(function->file, NAME_UNKNOWN)) {
        g_string_append_printf(explainer->text, " in %s", text_basename(function->file));
    }
}

static void add_step(const Explainer *explainer, Stack *stack, gboolean is_innermost)
{
    double own = explainer->direction * (double)difference(explainer, stack->self);

    g_ptr_array_add(explainer->explanation->steps, stack);
    text_add_change(explainer->text, difference(explainer, stack->inclusive));
    g_string_append_printf(explainer->text, " is in %s%s",
                           g_str_equal(stack->name, NAME_UNMATCHED)
                               ? "functions that could not be matched"
                               : stack->name,
                           stack->is_inferred ? INFERRED_MARK : "");
    if (stack->replaces) {
        g_string_append_printf(explainer->text, " (in place of %s)", stack->replaces);
    }
    add_reason(explainer, stack);
    if (is_innermost && !explainer->spec->unlisted && !stack->function->is_jit &&
        own >= movement(explainer, stack) * MOST && !g_str_equal(stack->name, NAME_UNMATCHED)) {
        g_string_append(explainer->text, own >= movement(explainer, stack)
                                             ? ", in its own code"
                                             : ", mostly in its own code");
        add_place(explainer, stack);
    }
}

/* The deepest stack with a name, from `stack` down, that has `least` of the change. */
static Stack *descend(const Explainer *explainer, Stack *stack, double least)
{
    Stack *deepest = stack;

    while ((stack = largest_child(explainer, stack, stack->phase)) &&
           movement(explainer, stack) >= least) {
        deepest = g_str_equal(stack->name, NAME_UNMATCHED) ? deepest : stack;
    }
    return deepest;
}

/* What runs once, such as main, says less than a callee that has most of its change. */
static Stack *skip_wrappers(const Explainer *explainer, Stack *stack)
{
    double least = movement(explainer, stack) * MOST;

    for (Stack *child; stack->calls[0] <= 1 && stack->calls[explainer->last] <= 1 &&
                       (child = largest_child(explainer, stack, stack->phase)) &&
                       movement(explainer, child) >= least &&
                       !g_str_equal(child->name, NAME_UNMATCHED);) {
        stack = child;
    }
    return stack;
}

/* In a series: between which two profiles? */
static void add_moment(const Explainer *explainer, const Stack *stack)
{
    guint after = 1;
    gint64 largest = 0;

    for (guint i = 1; i <= explainer->last; i++) {
        gint64 step = (gint64)stack->inclusive[i] - (gint64)stack->inclusive[i - 1];
        if (explainer->direction * step > explainer->direction * largest) {
            largest = step;
            after = i;
        }
    }
    g_string_append_printf(explainer->text, ". That is from [1] to [%u]; its largest step, ",
                           explainer->last + 1);
    text_add_change(explainer->text, largest);
    g_string_append_printf(explainer->text, ", is from [%u] to [%u]", after, after + 1);
}

static void follow(const Explainer *explainer, Stack *top)
{
    double change = movement(explainer, top);
    Stack *deepest = descend(explainer, top, change * MOST);

    add_step(explainer, top, deepest == top);
    if (deepest != top) {
        g_string_append(explainer->text, ". Within that, ");
        add_step(explainer, deepest, TRUE);
    }
    for (guint i = 0; deepest == top && i < MAX_PARTS; i++) {
        Stack *part = largest_child(explainer, top, top->phase);
        if (part && movement(explainer, part) >= change * FAIR_PART) {
            g_string_append(explainer->text, i ? "; " : ". Within that, ");
            add_step(explainer, part, FALSE);
        }
    }
}

static Count phase_cost(const ExplainSpec *spec, guint column, Phase phase)
{
    const Profile *profile = spec->profiles[column];
    int event = profile_event(profile, spec->event);

    if (phase == PHASE_NONE) {
        return profile->has_phases ? 0 : profile->totals[event];
    }
    return profile->phases[phase][event];
}

Explanation *explanation_new(const ExplainSpec *spec)
{
    g_autoptr(Matching) own =
        spec->matching ? NULL : matching_new(spec->profiles, spec->n_profiles);
    const Matching *matching = own ? own : spec->matching;
    Stacks *stacks =
        stacks_new(spec->profiles, spec->n_profiles, matching, spec->event, STACKS_IN_PHASES, NULL);
    if (!stacks) {
        return NULL;
    }

    g_autoptr(Explanation) explanation = g_new(Explanation, 1);
    Explainer explainer = {spec, explanation, matching, spec->n_profiles - 1, 1, NULL};
    gint64 changes[PHASE_NONE + 1] = {0};
    double total = 0;
    Phase largest = 0;

    *explanation = (Explanation){NULL, g_ptr_array_new(), stacks, FALSE};
    if (!profiles_share_build(spec->profiles[0], spec->profiles[explainer.last])) {
        stacks_follow_moves(stacks->all, explainer.last);
    }
    for (Phase phase = 0; phase <= PHASE_NONE; phase++) {
        changes[phase] = spec->excluded_phases & 1u << phase
                             ? 0
                             : (gint64)phase_cost(spec, explainer.last, phase) -
                                   (gint64)phase_cost(spec, 0, phase);
        total += (double)changes[phase];
    }
    explanation->is_rise = total >= 0;
    explainer.direction = total < 0 ? -1 : 1;
    for (Phase phase = 0; phase <= PHASE_NONE; phase++) {
        largest = explainer.direction * changes[phase] > explainer.direction * changes[largest]
                      ? phase
                      : largest;
    }
    Stack *top = largest_child(&explainer, NULL, largest);
    if (!top || !changes[largest]) {
        return NULL;
    }
    explainer.text = g_string_new(NULL);
    if (g_str_equal(spec->event, "Ir")) {
        conclusion_add(explainer.text, spec->profiles[0], spec->profiles[explainer.last]);
    }
    g_string_append_printf(explainer.text, "The largest %s is in %s%s%s (",
                           total < 0 ? "fall" : "rise", largest == PHASE_NONE ? "" : "the ",
                           largest == PHASE_NONE ? "the program" : phase_names[largest],
                           largest == PHASE_NONE ? "" : " phase");
    text_add_change(explainer.text, changes[largest]);
    g_string_append(explainer.text, "), where ");
    top = skip_wrappers(&explainer, top);
    follow(&explainer, top);
    if (spec->n_profiles > 2) {
        add_moment(&explainer, top);
    }
    explanation->text = g_string_free(g_string_append_c(explainer.text, '.'), FALSE);
    return g_steal_pointer(&explanation);
}

void explanation_free(Explanation *explanation)
{
    g_free(explanation->text);
    g_ptr_array_unref(explanation->steps);
    stacks_free(explanation->stacks);
    g_free(explanation);
}
