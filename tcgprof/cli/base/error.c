#include "base/error.h"

#include <string.h>

/* Longer words are compared by their start, which bounds the work on huge C++ names. */
#define COMPARED_LENGTH 64

gboolean fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TCGPROF_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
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

char *suggestion(const char *word, const char *const *candidates, guint n_candidates)
{
    gsize length = strlen(word);
    gsize tolerance = MIN(1 + length / 5, 4);
    const char *best = NULL;
    gsize best_score = G_MAXSIZE;

    for (guint i = 0; i < n_candidates; i++) {
        gsize score = edit_distance(word, candidates[i]);
        if (score > tolerance) {
            /* A fragment of a name is a worse match than any slip of the fingers. */
            if (length < 3 || !strstr(candidates[i], word)) {
                continue;
            }
            score = tolerance + strlen(candidates[i]);
        }
        if (score < best_score) {
            best = candidates[i];
            best_score = score;
        }
    }
    return best ? g_strdup_printf("; did you mean '%s'?", best) : g_strdup("");
}
