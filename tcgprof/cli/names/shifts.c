/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/shifts.h"

#include "base/foreach.h"
#include "base/text.h"
#include "names/names.h"

#include <string.h>

/* The shifts that are tried in one file. The first is no shift. */
#define MOST_SHIFTS 64

/* A cost that more lines than this have says nothing of where one of them went. */
#define MOST_LINES_ALIKE 8

/* What an old line earns if it lands on a new one, and what a change of shift must be worth. */
enum {
    SCORE_RAN = 1,
    SCORE_SAME_COST = 3,
    SCORE_OF_EDIT = 4
};

typedef struct Line {
    Count cost;
    guint64 new_number; /* in the old build's lines: where it went, or 0 */
    int score;          /* in the new build's: that of the old line that has gone to it */
    struct Line *from;
} Line;

typedef struct File {
    GTree *lines;        /* number -> Line */
    GHashTable *entries; /* a function's name -> the number of its first line */
} File;

struct LineShifts {
    GHashTable *files; /* a name without its folders -> File, of the old build */
};

static int compare_numbers(gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
    return count_order(GPOINTER_TO_SIZE(a), GPOINTER_TO_SIZE(b));
}

static gint64 number_of(GTreeNode *node)
{
    return (gint64)GPOINTER_TO_SIZE(g_tree_node_key(node));
}

static Line *line_at(const File *file, gint64 number)
{
    return g_tree_lookup(file->lines, GSIZE_TO_POINTER(number));
}

static void file_free(gpointer data)
{
    File *file = data;

    g_tree_unref(file->lines);
    g_hash_table_unref(file->entries);
    g_free(file);
}

static void add_portion(GHashTable *files, const FunctionFile *portion)
{
    const Function *function = portion->function;
    File *file = g_hash_table_lookup(files, text_basename(portion->file));

    if (!file) {
        file = g_new(File, 1);
        *file = (File){g_tree_new_full(compare_numbers, NULL, NULL, g_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
        g_hash_table_insert(files, (gpointer)text_basename(portion->file), file);
    }
    if (portion->file == function->file && function->entry_line) {
        g_hash_table_insert(file->entries, portable_name(function->name),
                            GUINT_TO_POINTER(function->entry_line));
    }
    FOREACH_ITEM (const Site, site, portion->sites) {
        if (site->line > 0 && site->line <= G_MAXINT) {
            Line *line = line_at(file, (gint64)site->line);

            if (!line) {
                g_tree_insert(file->lines, GSIZE_TO_POINTER(site->line), line = g_new0(Line, 1));
            }
            line->cost = count_sum(line->cost, site->callee ? 0 : site->costs[0]);
        }
    }
}

static GHashTable *list_files(const Profile *profile)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, file_free);

    FOREACH (const Function, function, profile->functions) {
        for (guint i = 0; !function->is_jit && i < function->files->len; i++) {
            add_portion(files, function->files->pdata[i]);
        }
    }
    return files;
}

static void vote(GHashTable *votes, gint64 shift)
{
    gpointer key = GINT_TO_POINTER((int)shift);

    g_hash_table_insert(votes, key,
                        GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(votes, key)) + 1));
}

/* Two lines of one cost suggest a shift, and so do the first lines of one function. */
static GHashTable *count_votes(const File *old, const File *new)
{
    GHashTable *votes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_cost =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    GHashTableIter entries;
    gpointer name, before, after;

    FOREACH_NODE (node, new->lines) {
        gpointer cost = GSIZE_TO_POINTER(((const Line *)g_tree_node_value(node))->cost);

        if (!g_hash_table_contains(by_cost, cost)) {
            g_hash_table_insert(by_cost, cost, g_ptr_array_new());
        }
        g_ptr_array_add(g_hash_table_lookup(by_cost, cost), node);
    }
    FOREACH_NODE (node, old->lines) {
        const GPtrArray *alike = g_hash_table_lookup(
            by_cost, GSIZE_TO_POINTER(((const Line *)g_tree_node_value(node))->cost));

        for (guint i = 0; alike && alike->len <= MOST_LINES_ALIKE && i < alike->len; i++) {
            vote(votes, number_of(alike->pdata[i]) - number_of(node));
        }
    }
    for (g_hash_table_iter_init(&entries, old->entries);
         g_hash_table_iter_next(&entries, &name, &before);) {
        if ((after = g_hash_table_lookup(new->entries, name))) {
            vote(votes, (gint64)GPOINTER_TO_UINT(after) - GPOINTER_TO_UINT(before));
        }
    }
    return votes;
}

static int compare_shifts(gconstpointer a, gconstpointer b, gpointer votes)
{
    int order = GPOINTER_TO_INT(g_hash_table_lookup(votes, b)) -
                GPOINTER_TO_INT(g_hash_table_lookup(votes, a));

    return order ? order
                 : (GPOINTER_TO_INT(a) > GPOINTER_TO_INT(b)) -
                       (GPOINTER_TO_INT(a) < GPOINTER_TO_INT(b));
}

/* Returns how many there are. */
static guint choose_shifts(const File *old, const File *new, int shifts[MOST_SHIFTS])
{
    g_autoptr(GHashTable) votes = count_votes(old, new);
    guint n_shifts = 0;

    g_hash_table_remove(votes, NULL);
    shifts[n_shifts++] = 0;

    g_autoptr(GList) ranked =
        g_list_sort_with_data(g_hash_table_get_keys(votes), compare_shifts, votes);

    for (const GList *link = ranked; link && n_shifts < MOST_SHIFTS; link = link->next) {
        shifts[n_shifts++] = GPOINTER_TO_INT(link->data);
    }
    return n_shifts;
}

static int score_of(const Line *old, const Line *new)
{
    return !new ? 0 : old->cost == new->cost ? SCORE_SAME_COST : SCORE_RAN;
}

/* Where two old lines land on one new one, the worse match was removed by the edit. */
static void land(Line *line, gint64 number, const File *new)
{
    Line *target = line_at(new, number);

    if (target && target->score >= score_of(line, target)) {
        return;
    }
    if (target && target->from) {
        target->from->new_number = 0;
    }
    if (target) {
        target->score = score_of(line, target);
        target->from = line;
    }
    line->new_number = MAX(number, 0);
}

static guint best_of(const int *scores, guint n_shifts)
{
    guint best = 0;

    for (guint i = 1; i < n_shifts; i++) {
        best = scores[i] > scores[best] ? i : best;
    }
    return best;
}

/* Viterbi's algorithm, with a shift for each state. */
static void follow_file(const File *old, const File *new)
{
    int shifts[MOST_SHIFTS], scores[MOST_SHIFTS] = {0};
    guint n_shifts = choose_shifts(old, new, shifts);
    g_autoptr(GByteArray) came_from = g_byte_array_new(); /* for each line and shift */

    for (guint i = 1; i < n_shifts; i++) {
        scores[i] = -SCORE_OF_EDIT;
    }
    FOREACH_NODE (node, old->lines) {
        guint8 best = best_of(scores, n_shifts);
        int after_edit = scores[best] - SCORE_OF_EDIT;

        for (guint i = 0; i < n_shifts; i++) {
            g_byte_array_append(came_from, &(guint8){scores[i] >= after_edit ? i : best}, 1);
            scores[i] =
                MAX(scores[i], after_edit) +
                score_of(g_tree_node_value(node), line_at(new, number_of(node) + shifts[i]));
        }
    }

    guint chosen = best_of(scores, n_shifts);
    guint row = came_from->len;

    for (GTreeNode *node = g_tree_node_last(old->lines); node; node = g_tree_node_previous(node)) {
        land(g_tree_node_value(node), number_of(node) + shifts[chosen], new);
        row -= n_shifts;
        chosen = came_from->data[row + chosen];
    }
}

static gboolean follow_or_drop(gpointer name, gpointer file, gpointer new_files)
{
    const File *new = g_hash_table_lookup(new_files, name);

    if (new) {
        follow_file(file, new);
    }
    return !new;
}

LineShifts *line_shifts_new(const Profile *old, const Profile *new)
{
    g_autoptr(GHashTable) new_files = list_files(new);
    LineShifts *shifts = g_new(LineShifts, 1);

    shifts->files = list_files(old);
    g_hash_table_foreach_remove(shifts->files, follow_or_drop, new_files);
    return shifts;
}

void line_shifts_free(LineShifts *shifts)
{
    g_hash_table_unref(shifts->files);
    g_free(shifts);
}

guint64 line_shifts_find(const LineShifts *shifts, const char *path, guint64 number)
{
    const File *file = g_hash_table_lookup(shifts->files, text_basename(path));
    const Line *line = file ? line_at(file, (gint64)number) : NULL;

    return line ? line->new_number : number;
}
