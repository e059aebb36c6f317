/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The keys of the timeline: when a cost fell, on which vCPU, and in which of the guest's processes.
 */
#include "query/group.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/foreach.h"
#include "format/timeline.h"

#define MILLION 1000000

/* The state is the Timeline. */
static gboolean prepare_timeline(Grouping *grouping, GError **error)
{
    grouping->state = timeline_new(grouping->profile, error);
    grouping->free_state = grouping->state ? (GDestroyNotify)timeline_free : NULL;
    return grouping->state != NULL;
}

/* The big lock is no cost of its own, and a refill is a page walk too. */
static void note_cause(Grouping *grouping, Group *group, const Row *row)
{
    const Label *label = row->at.labels;

    if (!g_str_equal(label->kind, "big-lock") && !g_str_equal(label->kind, "tlb-refill")) {
        g_autofree char *name = g_strconcat(label->kind, ": ", label->text, NULL);

        group_add_to_main(grouping, group, g_string_chunk_insert_const(grouping->strings, name),
                          row->inclusive[0]);
    }
}

static void note_split(Grouping *grouping, Group *group, const Row *row)
{
    if (row->at.labels) {
        return note_cause(grouping, group, row);
    }

    Split *split = group->split = group_remember(grouping, group, NULL, 2, sizeof(Split));

    if (row->at.phase != PHASE_NONE) {
        split->phases[row->at.phase] = count_sum(split->phases[row->at.phase], row->cost[0]);
    }
    split->privileges[row->at.privilege] =
        count_sum(split->privileges[row->at.privilege], row->cost[0]);
    if (row->at.guest && !g_str_equal(row->at.guest->name, NAME_JIT_PREFIX "(prologue)")) {
        Count *sum = group_remember(grouping, group, row->at.guest, 3, sizeof(Count));
        const Count *most = group_remember(grouping, group, group->function, 3, sizeof(Count));

        *sum = count_sum(*sum, row->cost[0]);
        group->function = *sum > *most ? row->at.guest : group->function;
    }
}

static Count position_of(const Grouping *grouping, const Row *row)
{
    return timeline_position(grouping->state, row->at.process, row->at.start);
}

static Group *find_interval(Grouping *grouping, const Row *row)
{
    const Timeline *timeline = grouping->state;
    Count start = timeline_interval_at(timeline, position_of(grouping, row));
    Count end = count_sum(start, timeline->interval_length);
    g_autofree char *name =
        g_strdup_printf("%" PRIu64 "M-%" PRIu64 "M", start / MILLION, end / MILLION);
    Group *group = grouping_add_name(grouping, name);

    group->start = start;
    group->end = MIN(end, timeline->duration);
    return group;
}

/* Such as "1.5G". Sets nothing, and succeeds, for an empty text. */
static gboolean parse_position(const char *text, double *position)
{
    static const char units[] = "KMG";
    char *end;
    double value = g_ascii_strtod(text, &end);
    const char *unit = *end ? strchr(units, g_ascii_toupper(*end)) : NULL;

    for (const char *each = units; unit && each <= unit; each++) {
        value *= 1000;
    }
    *position = *text ? value : *position;
    return !*text || (g_ascii_isdigit(*text) && !end[unit != NULL]);
}

/*
 * "FROM-TO" takes each interval that has a part of that range, and a position the one that has it.
 */
static gboolean is_in_range(const Group *group, const char *pattern)
{
    g_auto(GStrv) ends = g_regex_split_simple(" *(?:-|\\.\\.) *", pattern, 0, 0);
    guint n_ends = g_strv_length(ends);
    double from = 0;
    double to = G_MAXDOUBLE;

    if (n_ends < 1 || n_ends > 2 || !parse_position(ends[0], &from) ||
        (ends[1] && !parse_position(ends[1], &to))) {
        return FALSE;
    }
    return (double)MAX(group->end, group->start + 1) > from &&
           (ends[1] ? (double)group->start < to : (double)group->start <= from);
}

const KeyRules interval_rules = {
    .find = find_interval, .prepare = prepare_timeline, .note = note_split, .matches = is_in_range};

static gboolean prepare_marks(Grouping *grouping, GError **error)
{
    if (!prepare_timeline(grouping, error)) {
        return FALSE;
    }
    grouping_add_name(grouping, "(start)");
    FOREACH_ITEM (const Moment, moment, grouping->profile->moments) {
        if (moment->is_mark && !g_hash_table_contains(grouping->by_key, moment->text)) {
            grouping_add_name(grouping, moment->text)->start =
                timeline_position(grouping->state, moment->process, moment->position);
        }
    }
    return TRUE;
}

static Group *find_mark(Grouping *grouping, const Row *row)
{
    return grouping_add_name(grouping, row->at.mark ? row->at.mark : "(start)");
}

const KeyRules mark_rules = {.find = find_mark, .prepare = prepare_marks, .note = note_split};

static gboolean prepare_vcpus(Grouping *grouping, GError **error)
{
    return grouping_require_qemu(grouping, "vCPUs", error) && prepare_timeline(grouping, error);
}

static Group *find_vcpu(Grouping *grouping, const Row *row)
{
    const char *name = row->at.vcpu ? row->at.vcpu : NAME_NONE;
    Group *group = grouping_add_name(grouping, name);

    group->start = g_ascii_isdigit(*name) ? g_ascii_strtoull(name, NULL, 10) : COUNT_MAX;
    return group;
}

const KeyRules vcpu_rules = {.find = find_vcpu, .prepare = prepare_vcpus, .note = note_split};

static gboolean prepare_guest_processes(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;

    if (g_strcmp0(profile->qemu, "system") != 0) {
        return fail(
            error,
            "%s has no guest processes, which are those of QEMU's system mode: try --by process",
            profile->path);
    }
    return prepare_timeline(grouping, error);
}

/* A process goes by its number until --guest-symbols has named it. */
static Group *find_guest_process(Grouping *grouping, const Row *row)
{
    const char *text = row->at.guest_process ? row->at.guest_process : NAME_NONE;
    Group **known = group_remember(grouping, NULL, text, row->at.process->number, sizeof(Group *));
    g_auto(GStrv) words = *known || !g_ascii_isdigit(*text) ? NULL : g_strsplit(text, " ", 3);

    if (words && words[1]) {
        const char *name = words[2] ? words[2] : words[0];
        g_autofree char *key =
            grouping->flags & GROUP_PORTABLE
                ? g_strdup(name)
                : g_strdup_printf("%10u %10s", row->at.process->number, words[0]);

        *known = grouping_add(grouping, key, name, "");
        (*known)->start = g_ascii_strtoull(words[0], NULL, 10);
        (*known)->root = g_string_chunk_insert(grouping->strings, words[1]);
    }
    return *known ? *known : (*known = grouping_add_name(grouping, text));
}

static gboolean has_number(const Group *group, const char *pattern)
{
    return group->root &&
           g_ascii_string_to_unsigned(pattern, 10, group->start, group->start, NULL, NULL);
}

const KeyRules guest_process_rules = {.find = find_guest_process,
                                      .prepare = prepare_guest_processes,
                                      .note = note_split,
                                      .matches = has_number};
