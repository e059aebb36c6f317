/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys that say where the host's code lies. */
#include "query/group.h"

#include <inttypes.h>
#include <string.h>

#include "names/names.h"
#include "base/error.h"
#include "base/text.h"

#define NOTABLE_PERCENT 5

static Group *find_file_function(Grouping *grouping, const Row *row)
{
    return grouping_add_function(grouping, row->at.function, row->file);
}

const KeyRules file_function_rules = {.find = find_file_function};

static Group *find_function(Grouping *grouping, const Row *row)
{
    return grouping_add_function(grouping, row->at.function, NULL);
}

const KeyRules function_rules = {.find = find_function};

static Group *find_object(Grouping *grouping, const Row *row)
{
    return grouping_add_file(grouping, row->at.function->object);
}

static void count_calls_from_outside(Grouping *grouping G_GNUC_UNUSED, Group *group, const Row *row)
{
    const Function *function = row->at.function;

    FOREACH (const Call, call, function->callers) {
        if (row->counted && !row->context && call->caller->object != function->object) {
            group->calls = count_sum(group->calls, call->count);
        }
    }
}

const KeyRules object_rules = {.find = find_object, .note = count_calls_from_outside};

/* A line that was inlined into several functions is one group, which names the first. */
static Group *find_line(Grouping *grouping, const Row *row)
{
    if (row->line == 0) {
        return find_file_function(grouping, row);
    }
    g_autofree char *where = g_strdup_printf("%s:%" PRIu64, row->file, row->line);
    guint64 shifted = matching_line(grouping->matching, grouping->profile, row->file, row->line);
    g_autofree char *key = g_strdup_printf(
        "%s:%" PRIu64 "%s", grouping->flags & GROUP_PORTABLE ? text_basename(row->file) : row->file,
        shifted ? shifted : row->line, shifted ? "" : " (removed)");
    Group *group = grouping_add(grouping, key, row->at.function->name, where);
    if (!group->function) {
        group->function = row->at.function;
    } else if (group->function != row->at.function &&
               g_str_equal(group->name, group->function->name)) {
        g_autofree char *name = g_strconcat(group->name, " and others", NULL);
        group->name = g_string_chunk_insert(grouping->strings, name);
    }
    return group;
}

/* Says so of the program, and of any other object with much of the run, if it has no debug info. */
static void warn_about_stripped(Grouping *grouping, const char *lack)
{
    const Profile *profile = grouping->profile;
    g_autoptr(Grouping) objects =
        profile->selection ? NULL : grouping_new(profile, BY_OBJECT, GROUP_EXACT, NULL);
    g_autoptr(GHashTable) with_lines = g_hash_table_new(g_str_hash, g_str_equal);

    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit || !g_str_equal(function->file, NAME_UNKNOWN)) {
            g_hash_table_add(with_lines, (gpointer)function->object);
        }
    }
    for (guint i = 0; objects && i < objects->groups->len; i++) {
        const Group *object = objects->groups->pdata[i];
        double percent = 100.0 * (double)object->cost[0] / (double)MAX(profile->totals[0], 1);
        if (!g_hash_table_contains(with_lines, object->name) &&
            !g_str_equal(object->name, NAME_UNKNOWN) &&
            (percent >= NOTABLE_PERCENT || g_strcmp0(object->name, profile->program_object) == 0)) {
            grouping_warn(grouping,
                          "%s has no debug info, so its %.1f%% of the run has no "
                          "%s: use a build with -g that is not stripped",
                          object->name, percent, lack);
        }
    }
}

static gboolean prepare_lines(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    warn_about_stripped(grouping, "source lines");
    return TRUE;
}

const KeyRules line_rules = {.find = find_line, .prepare = prepare_lines};

/* By name alone, so that the inlined copies of a function join the one that is called. */
static Group *find_innermost(Grouping *grouping, const Row *row)
{
    g_autofree char *name =
        portable_name(row->at.inlined ? row->at.inlined : row->at.function->name);

    return grouping_add_name(grouping, name);
}

static gboolean require_inlined(Grouping *grouping, GError **error)
{
    warn_about_stripped(grouping, "inlined functions");
    return grouping->profile->records[RECORD_INLINE]->len > 0 ||
           fail(error,
                "%s has no inlined functions: they need debug info (-g), and the tool's "
                "--read-inline-info=yes, which `tcgprof record` passes",
                grouping->profile->path);
}

/* The rows of functions that are called come first. */
static void note_inlined(Grouping *grouping G_GNUC_UNUSED, Group *group, const Row *row)
{
    if (row->at.inlined) {
        group->where = group->function ? "partly inlined" : "inlined";
    } else if (!group->function) {
        group->function = row->at.function;
    }
}

const KeyRules inline_rules = {
    .find = find_innermost, .prepare = require_inlined, .note = note_inlined};

static Group *find_helper(Grouping *grouping, const Row *row)
{
    return row->at.helper ? grouping_add_function(grouping, row->at.helper, NULL) : NULL;
}

const KeyRules helper_rules = {.find = find_helper};
