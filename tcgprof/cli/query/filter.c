/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "query/filter.h"

#include "names/namesakes.h"
#include "base/text.h"

gboolean filter_is_set(const Filter *filter)
{
    return filter->keep || filter->drop;
}

static gboolean matches_path(const char *pattern, const char *path)
{
    return *path && (g_pattern_match_simple(pattern, path) ||
                     g_pattern_match_simple(pattern, text_basename(path)));
}

static gboolean matches_any(char **patterns, const Group *group)
{
    g_autofree char *bare = patterns ? name_without_source(group->name) : NULL;

    for (; patterns && *patterns; patterns++) {
        g_autofree char *pattern = text_printable(*patterns);
        for (guint i = 0; i < MOST_KEYS && group->values[i]; i++) {
            if (matches_path(pattern, group->values[i])) {
                return TRUE;
            }
        }
        if (matches_path(pattern, group->name) || matches_path(pattern, bare) ||
            matches_path(pattern, group->where) ||
            (group->function && matches_path(pattern, group->function->object))) {
            return TRUE;
        }
    }
    return FALSE;
}

gboolean filter_passes(const Filter *filter, const Group *group)
{
    return (!filter->keep || matches_any(filter->keep, group)) && !matches_any(filter->drop, group);
}
