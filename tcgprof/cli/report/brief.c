/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "report/brief.h"

#include "base/foreach.h"
#include "base/text.h"
#include "names/match.h"

#include <string.h>

#define MOST_LINES 12
#define MOST_COLUMNS 72
#define MOST_ROWS 3

/* A line that is too long loses its end. */
static void write_line(const char *text, FILE *out)
{
    gboolean fits = g_utf8_strlen(text, -1) <= MOST_COLUMNS;
    g_autofree char *start = fits ? g_strdup(text) : g_utf8_substring(text, 0, MOST_COLUMNS - 2);

    fprintf(out, "%s%s\n", start, fits ? "" : "..");
}

/* Lines of text. A number stays with the arrow and the number after it. */
static GPtrArray *wrap(const char *text)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) words = g_regex_split_simple("(?<!->) (?!->)", text, 0, 0);

    for (char **word = words; *word; word++) {
        char *last = lines->len ? lines->pdata[lines->len - 1] : NULL;

        if (last && g_utf8_strlen(last, -1) + 1 + g_utf8_strlen(*word, -1) <= MOST_COLUMNS) {
            lines->pdata[lines->len - 1] = g_strconcat(last, " ", *word, NULL);
            g_free(last);
        } else {
            g_ptr_array_add(lines, g_strdup(*word));
        }
    }
    return lines;
}

/* The first sentences matter most, so the last ones go until the rest fit. */
static GPtrArray *wrap_to_fit(const char *sentences, guint most_lines)
{
    g_autofree char *text = g_strdup(sentences);
    GPtrArray *lines = wrap(text);

    for (char *end; lines->len > most_lines && (end = g_strrstr(text, ". "));) {
        end[1] = '\0';
        g_ptr_array_unref(lines);
        lines = wrap(text);
    }
    g_ptr_array_set_size(lines, (int)MIN(lines->len, most_lines));
    return lines;
}

static void write_total(const Changes *changes)
{
    Count old = profile_total(changes->profiles[0], changes->event);
    Count new = profile_total(changes->profiles[changes->n_profiles - 1], changes->event);
    g_autofree char *before = count_to_text(old);
    g_autofree char *after = count_to_text(new);
    g_autofree char *percent =
        cell_to_text(&(Cell){.kind = CELL_PERCENT_CHANGE,
                             .real = 100 * ((double)new - (double)old) / (double)MAX(old, 1)});
    g_autofree char *line =
        g_strdup_printf("%s: %s -> %s (%s)",
                        g_str_equal(changes->event, "Ir") ? "Host instructions" : changes->event,
                        before, after, percent);

    write_line(line, changes->out);
}

void brief_write(const Changes *changes, const Comparison *rows, const Filter *filter,
                 const Explanation *explanation)
{
    g_autoptr(GPtrArray) prose = wrap_to_fit(explanation ? explanation->text : "", MOST_LINES - 2);
    guint rows_left = MIN(MOST_ROWS, MOST_LINES - 2 - prose->len);
    int width = 0;

    write_total(changes);
    FOREACH (const Change, change, rows->changes) {
        if (rows_left > 0 && change->delta && !change->is_incomparable &&
            filter_passes(filter, change->group)) {
            g_autofree char *delta =
                cell_to_text(&(Cell){.kind = CELL_DELTA, .integer = change->delta});

            width = MAX(width, (int)strlen(delta));

            g_autofree char *line = g_strdup_printf("  %*s  %s%s", width, delta, change->name,
                                                    change->match ? INFERRED_MARK : "");

            write_line(line, changes->out);
            rows_left--;
        }
    }
    fputs(explanation ? "\n" : "", changes->out);
    FOREACH (const char, line, prose) {
        write_line(line, changes->out);
    }
}
