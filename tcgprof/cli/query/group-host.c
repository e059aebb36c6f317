/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping by where the host's code lies. */
#include "query/group.h"

#include <inttypes.h>
#include <string.h>

#include "names/names.h"
#include "base/error.h"
#include "base/text.h"

#define NOTABLE_PERCENT 5

/* The FunctionFile in a function's own file stands for the function: it has its calls. */
gboolean group_by_function_file(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    const Profile *profile = grouping->profile;

    FOREACH (const Function, function, profile->functions) {
        if (function->files->len == 0) {
            continue;
        }
        Group *own = grouping_add_function(grouping, function, function->file);
        own->calls = count_sum(own->calls, function->calls);
        FOREACH (const FunctionFile, portion, function->files) {
            Group *group = grouping_add_function(grouping, function, portion->file);
            costs_add(group->cost, portion->self, profile->n_events);
            costs_add(group->self, portion->self, profile->n_events);
            if (group != own) {
                costs_add(group->inclusive, portion->self, profile->n_events);
                costs_add(group->inclusive, portion->called, profile->n_events);
            }
        }
        costs_add(own->inclusive, function->inclusive, profile->n_events);
    }
    return TRUE;
}

gboolean group_by_function(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    const Profile *profile = grouping->profile;

    FOREACH (const Function, function, profile->functions) {
        Group *group = grouping_add_function(grouping, function, NULL);
        group_add_self(grouping, group, function->self, function->inclusive);
        group->calls = count_sum(group->calls, function->calls);
    }
    return TRUE;
}

gboolean group_by_object(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    const Profile *profile = grouping->profile;

    FOREACH (const Function, function, profile->functions) {
        Group *group = grouping_add_file(grouping, function->object);
        group_add_self(grouping, group, function->self, function->self);
        FOREACH (const Call, call, function->callers) {
            if (call->caller->object != function->object) {
                group->calls = count_sum(group->calls, call->count);
            }
        }
    }
    return TRUE;
}

/* A line that was inlined into several functions is one group, which names the first. */
static Group *line_group(Grouping *grouping, const FunctionFile *portion, guint64 line)
{
    if (line == 0) {
        return grouping_add_function(grouping, portion->function, portion->file);
    }
    g_autofree char *where = g_strdup_printf("%s:%" PRIu64, portion->file, line);
    const char *key = grouping->flags & GROUP_PORTABLE ? text_basename(where) : where;
    Group *group = grouping_add(grouping, key, portion->function->name, where);
    if (!group->function) {
        group->function = portion->function;
    } else if (group->function != portion->function &&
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
    g_autoptr(Grouping) objects = grouping_new(profile, BY_OBJECT, GROUP_EXACT, NULL);
    g_autoptr(GHashTable) with_lines = g_hash_table_new(g_str_hash, g_str_equal);

    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit || !g_str_equal(function->file, NAME_UNKNOWN)) {
            g_hash_table_add(with_lines, (gpointer)function->object);
        }
    }
    FOREACH (const Group, object, objects->groups) {
        double percent = 100.0 * (double)object->cost[0] / (double)MAX(profile->totals[0], 1);
        if (!g_hash_table_contains(with_lines, object->name) &&
            !g_str_equal(object->name, NAME_UNKNOWN) &&
            (percent >= NOTABLE_PERCENT || g_strcmp0(object->name, profile->program_object) == 0)) {
            g_ptr_array_add(grouping->warnings,
                            g_strdup_printf("%s has no debug info, so its %.1f%% of the run has no "
                                            "%s: use a build with -g that is not stripped",
                                            object->name, percent, lack));
        }
    }
}

gboolean group_by_line(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    const Profile *profile = grouping->profile;

    warn_about_stripped(grouping, "source lines");
    FOREACH (const Function, function, profile->functions) {
        FOREACH (const FunctionFile, portion, function->files) {
            Group *group = NULL;
            FOREACH_ITEM (const Site, site, portion->sites) {
                if (!group || site->line != site[-1].line) {
                    group = line_group(grouping, portion, site->line);
                }
                if (site->callee) {
                    costs_add(group->inclusive, site->costs, profile->n_events);
                } else {
                    group_add_self(grouping, group, site->costs, site->costs);
                }
            }
        }
    }
    return TRUE;
}

/* By name alone, so that the inlined copies of a function join the one that is called. */
static Group *inline_group(Grouping *grouping, const char *name)
{
    g_autofree char *plain = portable_name(name);

    return grouping_add(grouping, plain, plain, "");
}

gboolean group_by_inline(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;

    if (profile->inlined->len == 0) {
        return fail(error,
                    "%s has no inlined functions: they need debug info (-g), and the tool's "
                    "--read-inline-info=yes, which `tcgprof record` passes",
                    profile->path);
    }
    warn_about_stripped(grouping, "inlined functions");
    FOREACH (const Function, function, profile->functions) {
        Group *group = inline_group(grouping, function->name);
        group_add_self(grouping, group, function->self, function->self);
        group->calls = count_sum(group->calls, function->calls);
        group->function = group->function ? group->function : function;
    }
    FOREACH_ITEM (const Inlined, inlined, profile->inlined) {
        Group *outer = inline_group(grouping, inlined->function->name);
        for (guint event = 0; event < profile->n_events; event++) {
            outer->cost[event] -= MIN(inlined->self[event], outer->cost[event]);
            outer->self[event] = outer->inclusive[event] = outer->cost[event];
        }
        Group *group = inline_group(grouping, inlined->name);
        group_add_self(grouping, group, inlined->self, inlined->self);
        group->where = group->function ? "partly inlined" : "inlined";
    }
    return TRUE;
}

gboolean group_by_phase(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;

    if (!profile_require_phases(profile, error)) {
        return FALSE;
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        Group *group = grouping_add(grouping, phase_names[phase], phase_names[phase], "");
        group_add_self(grouping, group, profile->phases[phase], profile->phases[phase]);
    }
    return TRUE;
}

/*
 * Only calls from generated code count, so that a helper that another helper calls is not counted
 * twice. Callgrind's files do not say what is generated, so there the same is done by name.
 */
gboolean group_by_helper(Grouping *grouping, GError **error G_GNUC_UNUSED)
{
    const Profile *profile = grouping->profile;

    FOREACH (const Function, function, profile->functions) {
        if (!function->is_helper) {
            continue;
        }
        Group *group = grouping_add_function(grouping, function, NULL);
        const Function *first = group->function;
        costs_add(group->self, function->self, profile->n_events);
        FOREACH (const Call, call, function->callers) {
            if (profile->format ? call->caller->is_jit : !call->caller->is_helper) {
                costs_add(group->cost, call->inclusive, profile->n_events);
                costs_add(group->inclusive, call->inclusive, profile->n_events);
                group->calls = count_sum(group->calls, call->count);
                group_add_share(grouping, group, call->caller, call->inclusive[0], call->count);
            }
        }
        group->function = first; /* the row is about the helper, and not who called it most */
    }
    return TRUE;
}
