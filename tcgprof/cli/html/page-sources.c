/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source of a report's hottest functions, with the cost of each line. */
#include "html/page-parts.h"

#include <string.h>

#include "base/text.h"
#include "code/source.h"

#define MAX_LISTINGS 10
#define MAX_FILES_TRIED 100
#define MAX_LINES 400
#define MAX_LINE_CHARACTERS 200
#define CONTEXT_LINES 2

static int compare_files(gconstpointer first, gconstpointer second, gpointer ir)
{
    const FunctionFile *a = *(FunctionFile *const *)first;
    const FunctionFile *b = *(FunctionFile *const *)second;
    int order = count_order(b->self[*(int *)ir], a->self[*(int *)ir]);

    order = order ? order : count_order(a->function->index, b->function->index);
    return order ? order : strcmp(a->file, b->file);
}

static GPtrArray *hottest_files(const Profile *profile, int ir)
{
    GPtrArray *files = g_ptr_array_new();

    FOREACH (const Function, function, profile->functions) {
        for (guint j = 0; !function->is_jit && j < function->files->len; j++) {
            FunctionFile *portion = function->files->pdata[j];
            if (portion->self[ir] && strcmp(portion->file, NAME_UNKNOWN) != 0) {
                g_ptr_array_add(files, portion);
            }
        }
    }
    g_ptr_array_sort_with_data(files, compare_files, &ir);
    return files;
}

static gboolean is_near_cost(const Count *costs, guint n_lines, guint line)
{
    guint last = MIN(line + CONTEXT_LINES, n_lines);

    for (guint near = line - MIN(line - 1, CONTEXT_LINES); near <= last; near++) {
        if (costs[near]) {
            return TRUE;
        }
    }
    return FALSE;
}

static json_t *lines_to_json(const FunctionFile *portion, const Source *source, int ir)
{
    Count *costs = g_new0(Count, source->n_lines + 1);
    json_t *lines = json_array();

    FOREACH_ITEM (const Site, site, portion->sites) {
        if (!site->callee && site->line <= source->n_lines) {
            costs[site->line] = count_sum(costs[site->line], site->costs[ir]);
        }
    }
    for (guint line = 1; line <= source->n_lines && json_array_size(lines) < MAX_LINES; line++) {
        if (is_near_cost(costs, source->n_lines, line)) {
            const char *text = source_line(source, line);
            g_autofree char *start =
                g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_LINE_CHARACTERS));
            json_array_append_new(lines, json_pack("[ios]", line, json_count(costs[line]), start));
        }
    }
    g_free(costs);
    return lines;
}

json_t *page_sources(const Subject *subject)
{
    int ir = profile_event(subject->profiles[0], "Ir");
    g_autoptr(GPtrArray) files = hottest_files(subject->profiles[0], ir);
    json_t *sources = json_array();

    for (guint i = 0;
         i < MIN(files->len, MAX_FILES_TRIED) && json_array_size(sources) < MAX_LISTINGS; i++) {
        const FunctionFile *portion = files->pdata[i];
        g_autoptr(Source) source = source_open(portion->file, subject->source_folders);
        json_auto_t *lines = source ? lines_to_json(portion, source, ir) : NULL;
        if (json_array_size(lines)) {
            json_array_append_new(sources,
                                  json_pack("{ss ss so sO}", "name", portion->function->name,
                                            "file", text_basename(portion->file), "cost",
                                            json_count(portion->self[ir]), "lines", lines));
        }
    }
    return sources;
}
