/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A report's call stacks, cut down to what a page has room for without moving any cost. A frame is
 * a PageFunction, so it has the name and the match that the tables have.
 */
#include "html/page-parts.h"

#include "base/tuple-table.h"

#define MAX_WHOLE_STACKS 40000
#define MAX_STACKS_IN_PHASES 15000

/* These two are in page/frames.js too. The second is the guest's, under a caller that is not. */
#define NAME_SMALLER "(smaller calls)"
#define NAME_SMALLER_GUEST "(smaller guest functions)"

typedef struct Frame {
    int parent;                   /* an index, or -1; a parent comes before its children */
    const PageFunction *function; /* NULL for NAME_SMALLER */
    Phase phase;
    gboolean in_guest; /* it is a guest function, or is under one */
} Frame;

typedef struct FrameCounts {
    Count self;
    Count inclusive;
    Count time; /* its own */
    Count calls;
} FrameCounts;

typedef struct FrameTree {
    guint n_runs;
    GArray *frames;    /* Frame */
    GArray *counts;    /* FrameCounts, frame after frame, one for each run */
    GHashTable *found; /* what find_frame() has added -> its index, plus 1 */
} FrameTree;

static FrameTree tree_new(guint n_runs)
{
    return (FrameTree){n_runs, g_array_new(FALSE, FALSE, sizeof(Frame)),
                       g_array_new(FALSE, TRUE, sizeof(FrameCounts)), tuple_table_new(NULL)};
}

static void tree_clear(FrameTree *tree)
{
    g_array_unref(tree->frames);
    g_array_unref(tree->counts);
    g_hash_table_unref(tree->found);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FrameTree, tree_clear)

static FrameCounts *counts_of(const FrameTree *tree, guint frame, guint run)
{
    return &g_array_index(tree->counts, FrameCounts, frame * tree->n_runs + run);
}

static int add_frame(FrameTree *tree, Frame frame)
{
    g_array_append_val(tree->frames, frame);
    g_array_set_size(tree->counts, tree->frames->len * tree->n_runs);
    return (int)tree->frames->len - 1;
}

static int find_frame(FrameTree *tree, Frame frame)
{
    const Tuple *key = TUPLE(frame.parent + 1, frame.function, 2 * frame.phase + frame.in_guest);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(tree->found, key));

    if (!number) {
        number = add_frame(tree, frame) + 1;
        tuple_table_insert(tree->found, key, GINT_TO_POINTER(number));
    }
    return number - 1;
}

static gboolean is_in_guest(const FrameTree *tree, int frame)
{
    return frame >= 0 && g_array_index(tree->frames, Frame, frame).in_guest;
}

static void add_counts(FrameCounts *sum, Count self, Count time, Count calls)
{
    sum->self = count_sum(sum->self, self);
    sum->time = count_sum(sum->time, time);
    sum->calls = count_sum(sum->calls, calls);
}

static guint *function_numbers(const Subject *subject, guint run)
{
    guint n_functions = subject->profiles[run]->functions->len;
    guint *numbers = g_new(guint, n_functions);

    for (guint i = 0; i < n_functions; i++) {
        numbers[i] = subject->by_index[run][i]->index;
    }
    return numbers;
}

static void add_runs(FrameTree *tree, const Subject *subject, StackKey key)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);

    for (guint run = 0; run < tree->n_runs; run++) {
        g_ptr_array_add(labels, function_numbers(subject, run));
    }
    g_auto(Arena) arena = {0};
    g_autoptr(GPtrArray) trees = context_trees(&arena, subject->profiles, tree->n_runs, key);
    g_autofree guint *all_frames = contexts_merge(trees, (guint **)labels->pdata, key);
    const guint *frames = all_frames;
    for (guint run = 0; run < tree->n_runs; run++) {
        const GPtrArray *contexts = trees->pdata[run];
        int event = page_event(subject, run), time = page_time(subject, run);
        FOREACH (const Context, context, contexts) {
            const Context *above = context_above(context, key);
            if (frames[context->index] == tree->frames->len) {
                int parent = above ? (int)frames[above->index] : -1;

                add_frame(tree, (Frame){parent, subject->by_index[run][context->function->index],
                                        context->phase,
                                        context->function->is_jit || is_in_guest(tree, parent)});
            }
            add_counts(counts_of(tree, frames[context->index], run), context->self[event],
                       cost_at(context->self, time), context->calls);
        }
        frames += contexts->len;
    }
}

/* For each frame, its largest inclusive cost in any run. None outweighs its parent. */
static GArray *weigh(const FrameTree *tree)
{
    GArray *weights = g_array_new(FALSE, TRUE, sizeof(Count));

    g_array_set_size(weights, tree->frames->len);
    for (guint i = tree->frames->len; i-- > 0;) {
        int parent = g_array_index(tree->frames, Frame, i).parent;
        Count *weight = &g_array_index(weights, Count, i);
        for (guint run = 0; run < tree->n_runs; run++) {
            const FrameCounts *counts = counts_of(tree, i, run);
            Count inclusive = count_sum(counts->inclusive, counts->self);
            *weight = MAX(*weight, inclusive);
            if (parent >= 0) {
                FrameCounts *above = counts_of(tree, parent, run);
                above->inclusive = count_sum(above->inclusive, inclusive);
            }
        }
    }
    return weights;
}

static int compare_descending(gconstpointer a, gconstpointer b)
{
    return count_order(*(const Count *)b, *(const Count *)a);
}

/* Only the weights of one bit length need sorting: that in which the bound falls. */
static Count least_kept(const GArray *weights, guint most)
{
    guint n_of_length[65] = {0};
    guint length = G_N_ELEMENTS(n_of_length) - 1;
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(Count));

    if (weights->len <= most) {
        return 0;
    }
    FOREACH_ITEM (const Count, weight, weights) {
        n_of_length[g_bit_storage(*weight)]++;
    }
    while (n_of_length[length] <= most) {
        most -= n_of_length[length--];
    }
    FOREACH_ITEM (const Count, weight, weights) {
        if (g_bit_storage(*weight) == length) {
            g_array_append_vals(sorted, weight, 1);
        }
    }
    g_array_sort(sorted, compare_descending);
    return g_array_index(sorted, Count, most) + 1;
}

static void copy_counts(const FrameTree *from, guint frame, FrameTree *to, int copy,
                        gboolean with_calls)
{
    for (guint run = 0; run < from->n_runs; run++) {
        const FrameCounts *counts = counts_of(from, frame, run);

        add_counts(counts_of(to, copy, run), counts->self, counts->time,
                   with_calls ? counts->calls : 0);
    }
}

/*
 * Copies the `most` heaviest frames, and returns how many that was. The others go to a NAME_SMALLER
 * for each caller and phase, so that every phase's cost and every kept frame's cost stay exact.
 * They go to `rest` too, by function and not by caller, so that every self cost is known.
 */
static guint prune(const Subject *subject, const FrameTree *all, FrameTree *kept, FrameTree *rest,
                   guint most)
{
    g_autoptr(GArray) weights = weigh(all);
    Count least = least_kept(weights, most);
    g_autofree int *nearest = g_new(int, all->frames->len); /* its copy, or its last caller's */
    guint n_kept = 0;

    for (guint i = 0; i < all->frames->len; i++) {
        Frame frame = g_array_index(all->frames, Frame, i);

        nearest[i] = frame.parent = frame.parent < 0 ? -1 : nearest[frame.parent];
        if (g_array_index(weights, Count, i) >= least) {
            copy_counts(all, i, kept, nearest[i] = add_frame(kept, frame), TRUE);
            n_kept++;
            continue;
        }

        Frame smaller = {frame.parent, NULL, frame.phase, frame.in_guest};

        copy_counts(all, i, kept, find_frame(kept, smaller), FALSE);
        smaller.parent = -1;
        frame.parent = find_frame(rest, smaller);
        copy_counts(all, i, rest,
                    frame.function->index < subject->n_linked ? find_frame(rest, frame)
                                                              : frame.parent,
                    FALSE);
    }
    return n_kept;
}

/* A function that is not among the report's gets the next number after those, and an other name. */
static void add_frames(json_t *json, const Subject *subject, const FrameTree *tree)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    json_t *names = json_list(json, "otherNames");
    json_t *columns[] = {json_list(json, "parent"), json_list(json, "function"),
                         json_list(json, "phase")};

    FOREACH_ITEM (const Frame, frame, tree->frames) {
        const char *name = frame->function ? frame->function->name
                           : frame->in_guest && !is_in_guest(tree, frame->parent)
                               ? NAME_SMALLER_GUEST
                               : NAME_SMALLER;
        guint number = frame->function && frame->function->index < subject->n_linked
                           ? frame->function->index + 1
                           : GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
        if (!number) {
            json_array_append_new(names, json_string(name));
            number = subject->n_linked + json_array_size(names);
            g_hash_table_insert(numbers, (gpointer)name, GUINT_TO_POINTER(number));
        }
        json_array_append_new(columns[0], json_integer(frame->parent));
        json_array_append_new(columns[1], json_integer(number - 1));
        json_array_append_new(columns[2],
                              json_integer(frame->phase == PHASE_NONE ? -1 : (int)frame->phase));
    }
}

static json_t *tree_to_json(const Subject *subject, const FrameTree *tree)
{
    json_t *json = json_object();

    add_frames(json, subject, tree);
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        json_array_append_new(json_list(json, "phases"), json_string(phase_names[phase]));
    }
    for (guint run = 0; run < tree->n_runs; run++) {
        json_t *self = json_array();
        json_t *time = json_array();
        json_t *calls = json_array();
        for (guint i = 0; i < tree->frames->len; i++) {
            const FrameCounts *counts = counts_of(tree, i, run);

            json_array_append_new(self, json_count(counts->self));
            json_array_append_new(calls, json_count(counts->calls));
            if (subject->time.period) {
                json_array_append_new(time, json_count(counts->time));
            }
        }
        json_array_append_new(json_list(json, "self"), self);
        json_array_append_new(json_list(json, "time"), time);
        json_array_append_new(json_list(json, "calls"), calls);
    }
    return json;
}

json_t *page_stacks(Subject *subject, gboolean in_phases)
{
    g_auto(FrameTree) all = tree_new(subject->n_profiles);
    g_auto(FrameTree) kept = tree_new(subject->n_profiles);
    g_auto(FrameTree) rest = tree_new(subject->n_profiles);

    for (guint run = 0; run < subject->n_profiles; run++) {
        const Profile *profile = subject->profiles[run];
        if (profile->contexts->len == 0) {
            page_warn(subject, "there is no flame graph, since %s has no call stacks: %s",
                      profile->path,
                      profile->format ? "nothing was counted" : "only tcgprof's own profiles do");
            return json_null();
        }
        if (in_phases ? !profile->has_phases
                      : profiles_mix_stacks(subject->profiles, subject->n_profiles)) {
            return json_null();
        }
    }
    add_runs(&all, subject, in_phases ? STACKS_IN_PHASES : STACKS_BY_PHASE);
    guint n_kept = prune(subject, &all, &kept, &rest,
                         page_room(subject, in_phases ? MAX_STACKS_IN_PHASES : MAX_WHOLE_STACKS));
    page_omit(subject, all.frames->len, in_phases ? "stacks by phase" : "whole stacks", n_kept,
              "The rest are in frames named " NAME_SMALLER "; tcgprof export has them all.");
    return json_pack("{so so}", "kept", tree_to_json(subject, &kept), "rest",
                     tree_to_json(subject, &rest));
}
