/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compare/explain.h"

#include "compare/compare.h"
#include "compare/moves.h"
#include "base/text.h"

/* As fractions of a change: to follow it into one callee, and to name a callee or a reason. */
#define MOST 0.5
#define FAIR_PART 0.2
#define MAX_PARTS 3

typedef struct Explainer {
    const ExplainSpec *spec;
    Explanation *explanation;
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

static void add_change(GString *text, gint64 change)
{
    g_autofree char *size = count_to_text(ABS(change));

    g_string_append_printf(text, "%c%s", change < 0 ? '-' : '+', size);
}

static char *each_to_text(Count cost, Count calls)
{
    g_autofree char *number = g_strdup_printf("%.1f", (double)cost / (double)MAX(calls, 1));

    return text_with_separators(number);
}

/* More calls, or costlier calls? */
static void add_reason(const Explainer *explainer, const Stack *stack)
{
    Count old = stack->inclusive[0], new = stack->inclusive[explainer->last];
    Count old_calls = stack->calls[0], new_calls = stack->calls[explainer->last];
    g_autofree char *before = count_to_text(old_calls);
    g_autofree char *after = count_to_text(new_calls);
    g_autofree char *old_each = each_to_text(old, old_calls);
    g_autofree char *new_each = each_to_text(new, new_calls);
    double from_calls = (double)change_from_calls(old, old_calls, new, new_calls) /
                        (double)difference(explainer, stack->inclusive);
    GString *text = explainer->text;

    if (old && !old_calls && new_calls && stack->function == stack->last_function &&
        !explainer->spec->unlisted) {
        g_string_append(text, ": new, and net of the callees that it took over");
        return;
    }
    if (stack->function->is_jit || g_str_equal(stack->name, NAME_UNMATCHED) ||
        (old && !old_calls) || (new && !new_calls)) {
        return;
    }
    if (!old || !new) {
        g_string_append_printf(text, ": %s, with %s calls of %s each",
                               old                         ? "gone"
                               : explainer->spec->unlisted ? "new, or too cheap before to be listed"
                                                           : "new",
                               old ? before : after, old ? old_each : new_each);
        return;
    }
    g_string_append(text, ": ");
    if (from_calls >= FAIR_PART) {
        g_string_append_printf(text, "%s calls, %s -> %s%s",
                               new_calls > old_calls ? "more" : "fewer", before, after,
                               1 - from_calls >= FAIR_PART ? ", and " : "");
    }
    if (1 - from_calls >= FAIR_PART) {
        g_string_append_printf(text, "%s calls, %s -> %s each",
                               explainer->direction > 0 ? "costlier" : "cheaper", old_each,
                               new_each);
    }
}

/* Adds `sign` times each line's self cost to `changes`: "FILE:LINE" -> double. */
static void add_lines(GTree *changes, const Function *function, int event, int sign)
{
    FOREACH (const FunctionFile, portion, function->files) {
        FOREACH_ITEM (const Site, site, portion->sites) {
            if (site->callee || !site->line) {
                continue;
            }
            char *line =
                g_strdup_printf("%s:%" G_GUINT64_FORMAT, text_basename(portion->file), site->line);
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

/* Where an edit has shifted the lines they cannot be compared, and only the file is named. */
static void add_place(const Explainer *explainer, const Stack *stack)
{
    const ExplainSpec *spec = explainer->spec;
    g_autoptr(GTree) changes = g_tree_new_full(compare_lines, NULL, g_free, g_free);
    const Function *function = stack->last_function;
    double net = 0, gross = 0;
    guint n_named = 0;

    if (spec->n_profiles == 2 && stack->function != function) {
        add_lines(changes, stack->function, profile_event(spec->profiles[0], spec->event),
                  -explainer->direction);
        add_lines(changes, function, profile_event(spec->profiles[1], spec->event),
                  explainer->direction);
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
    add_change(explainer->text, difference(explainer, stack->inclusive));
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
    add_change(explainer->text, largest);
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
    Stacks *stacks = stacks_new(spec->profiles, spec->n_profiles, spec->matching, spec->event,
                                STACKS_IN_PHASES, NULL);
    if (!stacks) {
        return NULL;
    }

    g_autoptr(Explanation) explanation = g_new(Explanation, 1);
    Explainer explainer = {spec, explanation, spec->n_profiles - 1, 1, NULL};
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
    g_string_printf(explainer.text, "The largest %s is in %s%s%s (", total < 0 ? "fall" : "rise",
                    largest == PHASE_NONE ? "" : "the ",
                    largest == PHASE_NONE ? "the program" : phase_names[largest],
                    largest == PHASE_NONE ? "" : " phase");
    add_change(explainer.text, changes[largest]);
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
