/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "base/choice.h"

#include <string.h>

#include "base/error.h"

/* Longer words are compared by their start, which bounds the work on huge C++ names. */
#define COMPARED_LENGTH 64

static const char *name_of(Choices choices, gsize row)
{
    return G_STRUCT_MEMBER(const char *, choices.rows, row *choices.row_bytes);
}

static int find(const char *word, Choices choices, int (*compare)(const char *, const char *))
{
    for (guint i = 0; i < choices.n_rows; i++) {
        const char *name = name_of(choices, i);
        /* The reader comes here for every line, and most names differ at once, in any case. */
        if ((*word | 0x20) == (*name | 0x20) && compare(word, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

int choice_find(const char *word, Choices choices)
{
    return find(word, choices, strcmp);
}

int choice_find_in_any_case(const char *word, Choices choices)
{
    return find(word, choices, g_ascii_strcasecmp);
}

int choice_parse(const char *option, const char *value, Choices choices, GError **error)
{
    int row = value ? choice_find(value, choices) : 0;

    if (row < 0) {
        g_autoptr(GString) list = g_string_new(name_of(choices, 0));
        g_autofree char *hint = suggestion(value, choices);
        for (guint i = 1; i < choices.n_rows; i++) {
            g_string_append(list, i + 1 < choices.n_rows ? ", " : " or ");
            g_string_append(list, name_of(choices, i));
        }
        fail(error, "%s takes %s, not '%s'%s", option, list->str, value, hint);
    }
    return row;
}

/* Insertions, deletions, substitutions and swaps of neighbours, ignoring case. */
static guint edit_distance(const char *a, const char *b)
{
    guint distance[COMPARED_LENGTH + 1][COMPARED_LENGTH + 1];
    guint a_length = strnlen(a, COMPARED_LENGTH);
    guint b_length = strnlen(b, COMPARED_LENGTH);

    for (guint i = 0; i <= a_length; i++) {
        for (guint j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                distance[i][j] = i + j;
                continue;
            }
            guint differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            guint best = MIN(distance[i - 1][j], distance[i][j - 1]) + 1;
            best = MIN(best, distance[i - 1][j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                best = MIN(best, distance[i - 2][j - 2] + 1);
            }
            distance[i][j] = best;
        }
    }
    return distance[a_length][b_length];
}

char *suggestion(const char *word, Choices choices)
{
    gsize length = strlen(word);
    gsize tolerance = MIN(1 + length / 5, 4);
    const char *best = NULL;
    gsize best_score = G_MAXSIZE;

    for (guint i = 0; i < choices.n_rows; i++) {
        gsize score = edit_distance(word, name_of(choices, i));
        if (score > tolerance) {
            /* A fragment of a name is a worse match than any slip of the fingers. */
            if (length < 3 || !strstr(name_of(choices, i), word)) {
                continue;
            }
            score = tolerance + strlen(name_of(choices, i));
        }
        if (score < best_score) {
            best = name_of(choices, i);
            best_score = score;
        }
    }
    return best ? g_strdup_printf("; did you mean '%s'?", best) : g_strdup("");
}
