/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Filling a Grouping: it chooses a table, filters its rows, and adds each to its group. */

#include "query/group.h"

#include "base/error.h"
#include "query/select.h"

static void add_share(Grouping *grouping, Group *group, const Row *row, Count calls)
{
    guint n_events = grouping->profile->n_events;
    guint n_known = g_hash_table_size(grouping->remembered);
    Share *share =
        group_remember(grouping, group, row->at.guest, 0, sizeof(Share) + n_events * sizeof(Count));
    const Share *leader = group->leader;

    if (g_hash_table_size(grouping->remembered) > n_known) {
        share->function = row->at.guest;
        group->shares = group->shares ? group->shares : g_ptr_array_new();
        g_ptr_array_add(group->shares, share);
    }
    costs_add(share->cost, row->cost, n_events);
    share->calls = count_sum(share->calls, calls);
    if (!leader || share->cost[0] > leader->cost[0] ||
        (share->cost[0] == leader->cost[0] && share->calls > leader->calls)) {
        group->leader = share;
    }
}

/* One pass over a table's rows. */
typedef struct Pass {
    Grouping *grouping;
    Sieve *sieve;      /* or NULL */
    const char *cause; /* the kind whose calls are counted */
    int gi;
} Pass;

static Count calls_in(const Pass *pass, const Row *row)
{
    Counted counts = pass->grouping->key->counts;

    if (counts == COUNTS_GI) {
        return row->self && pass->gi >= 0 ? row->self[pass->gi] : 0;
    }
    return row->counted & counts &&
                   (counts != COUNTS_CAUSES || labels_find(row->counted_labels, pass->cause))
               ? row->calls
               : 0;
}

static void add_row(const Row *row, gpointer data)
{
    const Pass *pass = data;
    Grouping *grouping = pass->grouping;
    const Key *key = grouping->key;
    guint n_events = grouping->profile->n_events;
    Group *group =
        pass->sieve && !sieve_passes(pass->sieve, row) ? NULL : key->rules->find(grouping, row);

    if (!group) {
        return;
    }
    costs_add(grouping->totals, row->cost, row->cost ? n_events : 0);
    costs_add(group->cost, row->cost, row->cost ? n_events : 0);
    costs_add(group->self, row->self, row->self ? n_events : 0);
    costs_add(group->inclusive, row->inclusive, row->inclusive ? n_events : 0);
    group->calls = count_sum(group->calls, calls_in(pass, row));
    if (key->has_shares && row->cost) {
        add_share(grouping, group, row, calls_in(pass, row));
    }
    if (key->rules->note) {
        key->rules->note(grouping, group, row);
    }
}

static gboolean fail_for_table(const Profile *profile, const Key *by, GError **error)
{
    g_autofree char *question = g_strconcat("--by ", by->name, profile->selection ? " with " : NULL,
                                            profile->selection, NULL);

    if (profile->format == 0 || (profile->has_separate_tables && !profile->is_within)) {
        return fail(error, "%s cannot answer %s: record it %s", profile->path, question,
                    profile->format ? "again, since an earlier tcgprof kept less" : "with tcgprof");
    }
    return fail(error, "%s cannot be answered, since call stacks are not split by that key",
                question);
}

static gboolean add_rows(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    const Key *by = grouping->key;
    Pass pass = {grouping, .gi = profile_event(profile, "Gi")};
    guint keys = keys_need(by->parts[0] ? by->parts : (const Key *[]){by, NULL}, &pass.cause);
    const char *cause = pass.cause;
    guint conditions = selection_needs(profile, &cause);

    grouping->table = cost_table_for(profile, keys, conditions);
    if (!grouping->table) {
        return fail_for_table(profile, by, error);
    }
    gboolean filters =
        conditions && !(profile->is_narrowed && grouping->table->flags & TABLE_IS_NARROWED);
    g_autoptr(Sieve) sieve = filters ? sieve_new(profile, error) : NULL;
    if (filters && !sieve) {
        return FALSE;
    }
    pass.sieve = sieve;
    if (grouping->table == stacks_table && (keys | conditions) & DIM_GUEST &&
        !profile->has_guest_stacks && !profile->only_phase) {
        grouping_warn(grouping, "these rows leave out the cost of translating each guest function: "
                                "record with -g to include it");
    }
    if ((keys | conditions) & DIM_TIMELINE && (keys | conditions) & DIM_GUEST &&
        by != key_named("privilege")) {
        grouping_warn(
            grouping,
            "the timeline keeps only the costliest guest functions of each interval, and not their "
            "translation, so some of a function's cost may be in " NAME_OTHER_GUEST_CODE);
    }
    cost_table_scan(grouping->table,
                    &(Scan){profile, keys | (filters ? conditions : 0), cause, add_row, &pass});
    return TRUE;
}

Grouping *grouping_new_sharing(const Profile *profile, const Key *by, GroupFlags flags,
                               const Matching *matching, GHashTable *readers, GError **error)
{
    /* The guest's files are read through libdw, which is for one thread. So are the `readers`. */
    static GRecMutex files;
    G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker =
        key_reads_guest_files(by) || profile->selection ? g_rec_mutex_locker_new(&files) : NULL;
    g_autoptr(Grouping) grouping =
        grouping_new_prepared(profile, by, flags, matching, readers, error);

    if (!grouping || !add_rows(grouping, error)) {
        return NULL;
    }
    /* A guest function's system calls, for one, are no part of the cost that selects it. */
    for (guint event = 0; event < profile->n_events; event++) {
        grouping->totals[event] =
            MAX(profile->selection ? grouping->totals[event] : 0, profile->totals[event]);
    }
    FOREACH (Group, group, grouping->groups) {
        group->function =
            group->leader && by != BY_HELPER ? group->leader->function : group->function;
    }
    if (by->rules->finish) {
        by->rules->finish(grouping);
    }
    grouping_rank(grouping, 0);
    return g_steal_pointer(&grouping);
}

Grouping *grouping_new_matched(const Profile *profile, const Key *by, GroupFlags flags,
                               const Matching *matching, GError **error)
{
    return grouping_new_sharing(profile, by, flags, matching, NULL, error);
}

Grouping *grouping_new(const Profile *profile, const Key *by, GroupFlags flags, GError **error)
{
    return grouping_new_matched(profile, by, flags, NULL, error);
}
