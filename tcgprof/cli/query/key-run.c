/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys that say whose cost it is, and why: programs, processes, threads, phases and causes. */
#include "base/error.h"
#include "base/text.h"
#include "query/group.h"

static Group *find_program(Grouping *grouping, const Row *row)
{
    const char *path = row->at.program;

    if (!path || !(grouping->flags & GROUP_PORTABLE)) {
        return grouping_add_name(grouping, path);
    }
    return grouping_add(grouping, text_basename(path), path, "");
}

/* A child that goes on to execute another program is one process, and it is that program's. */
static void count_processes(Grouping *grouping)
{
    FOREACH (const Process, process, grouping->profile->processes) {
        const char *path = process->program;
        Group *group = g_hash_table_lookup(
            grouping->by_key, grouping->flags & GROUP_PORTABLE ? text_basename(path) : path);
        if (group) {
            group->members +=
                process->ending != ENDING_EXEC || !g_str_equal(process->origin, "fork");
        }
    }
}

const KeyRules program_rules = {.find = find_program, .finish = count_processes};

static Group *find_process(Grouping *grouping, const Row *row)
{
    const Process *process = row->at.process;

    if (!process) {
        return NULL;
    }
    g_autofree char *name =
        g_strdup_printf("%u %s", process->number, text_basename(process->program));
    g_autofree char *key =
        g_strdup_printf("%10u %s", process->number, text_basename(process->program));
    g_autofree char *ending = process_describe_ending(process);
    Group *group = grouping_add(grouping, key, name, ending);

    group->process = process;
    group->members = process->n_threads;
    return group;
}

const KeyRules process_rules = {.find = find_process};

static Group *find_thread(Grouping *grouping, const Row *row)
{
    return grouping_add_name(grouping, row->at.thread);
}

const KeyRules thread_rules = {.find = find_thread};

static Group *find_phase(Grouping *grouping, const Row *row)
{
    return row->at.phase == PHASE_NONE ? NULL : grouping->groups->pdata[row->at.phase];
}

static gboolean add_phases(Grouping *grouping, GError **error)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        grouping_add_name(grouping, phase_names[phase]);
    }
    return profile_require_phases(grouping->profile, error);
}

const KeyRules phase_rules = {.find = find_phase, .prepare = add_phases};

/* The key's name is the kind of cause in the profile. */
static Group *find_cause(Grouping *grouping, const Row *row)
{
    return grouping_add_name(grouping, labels_find(row->at.labels, grouping->key->name));
}

static gboolean require_kind(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    const char *name = grouping->key->name;
    const CauseKind *kind = profile_cause_kind(profile, name);

    if (!grouping_require_qemu(grouping, "causes", error)) {
        return FALSE;
    }
    if (!kind) {
        return fail(error,
                    "%s was recorded without what --by %s needs: record it again, without "
                    "--causes=no, or give `-- COMMAND` in place of the profile",
                    profile->path, name);
    }
    return !kind->lack || fail(error, "%s has no rows by %s: %s", profile->path, name, kind->lack);
}

const KeyRules cause_rules = {.find = find_cause, .prepare = require_kind};

static void add_refills(Grouping *grouping)
{
    g_autoptr(Grouping) refills =
        grouping_new(grouping->profile, key_named("tlb-refill"), GROUP_EXACT, NULL);

    FOREACH (Group, group, grouping->groups) {
        const Group *after = refills ? g_hash_table_lookup(refills->by_key, group->key) : NULL;

        group->refills = after ? after->calls : 0;
        group->refill_ir = after ? after->cost[0] : 0;
    }
}

const KeyRules flush_rules = {.find = find_cause, .prepare = require_kind, .finish = add_refills};
