/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping generated code by TCG op, by role, and by the field of the CPU's state that it uses. */
#include "query/group.h"

#include "base/error.h"
#include "base/tuple-table.h"

static void add_ir(const Grouping *grouping, Count *costs, Count ir)
{
    int event = profile_event(grouping->profile, "Ir");

    if (event >= 0) {
        costs[event] = count_sum(costs[event], ir);
    }
}

static Group *add_row(Grouping *grouping, const char *name, Count ir)
{
    Group *group = grouping_add(grouping, name, name, "");

    add_ir(grouping, group->cost, ir);
    add_ir(grouping, group->self, ir);
    add_ir(grouping, group->inclusive, ir);
    return group;
}

/* Keeps the interned name with the most cost as the group's `where`. `sums` is by group and name.
 */
static void add_to_main(GHashTable *sums, Group *group, const char *name, Count ir)
{
    const Count *most = g_hash_table_lookup(sums, TUPLE(group, group->where, 0));
    Count *sum = g_hash_table_lookup(sums, TUPLE(group, name, 0));

    if (!sum) {
        sum = g_new0(Count, 1);
        tuple_table_insert(sums, TUPLE(group, name, 0), sum);
    }
    *sum = count_sum(*sum, ir);
    if (*sum > (most ? *most : 0)) {
        group->where = name;
    }
}

static gboolean check(const Profile *profile, gboolean needs_ops, GError **error)
{
    if (!profile->qemu) {
        return fail(error, "%s has no generated code: only tcgprof's profiles of QEMU do",
                    profile->path);
    }
    if (!profile_has_state(profile)) {
        return profile_fail_for_lack(profile, needs_ops ? "TCG ops" : "uses of the CPU's state",
                                     "--dump-ops=yes", error);
    }
    if (needs_ops && profile->ops->lack) {
        return fail(error, "%s has no TCG ops, since %s. `--by state` works without", profile->path,
                    profile->ops->lack);
    }
    return profile->ops->covered == profile_jit_ir(profile) ||
           fail(error,
                "%s has only some threads of its process, and ops are not counted by thread: give "
                "the files of all its threads",
                profile->path);
}

/* What is in no TB has no op. That is the prologue, unless a warning tells of more. */
static gboolean add_remainder(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    Count attributed = 0;

    FOREACH_ITEM (const OpTotal, total, profile->ops->totals) {
        attributed = count_sum(attributed, op_counts_ir(&total->counts));
    }
    if (!check(profile, TRUE, error)) {
        return FALSE;
    }
    add_row(grouping, part_titles[PART_OTHER],
            profile->ops->covered - MIN(attributed, profile->ops->covered));
    return TRUE;
}

gboolean group_by_op(Grouping *grouping, GError **error)
{
    const OpProfile *ops = grouping->profile->ops;
    g_autoptr(GHashTable) sums = tuple_table_new(g_free);

    FOREACH_ITEM (const OpTotal, total, ops->totals) {
        Group *group = add_row(grouping, total->name, op_counts_ir(&total->counts));
        group->calls = count_sum(group->calls, total->counts.executions);
        op_counts_add(&group->ops, &total->counts);
    }
    FOREACH_ITEM (const OpCall, call, ops->calls) {
        Group *group = add_row(grouping, call->op, 0);
        add_ir(grouping, group->inclusive, call->ir);
        add_to_main(sums, group, call->callee->name, call->ir);
    }
    return add_remainder(grouping, error);
}

gboolean group_by_role(Grouping *grouping, GError **error)
{
    g_autoptr(GHashTable) sums = tuple_table_new(g_free);

    FOREACH_ITEM (const OpTotal, total, grouping->profile->ops->totals) {
        for (Role role = 0; role < ROLE_COUNT; role++) {
            Count ir = total->counts.ir[role];
            add_to_main(sums, add_row(grouping, role_names[role], ir), total->name, ir);
        }
    }
    return add_remainder(grouping, error);
}

gboolean group_by_state(Grouping *grouping, GError **error)
{
    gboolean by_offset = (grouping->flags & GROUP_STATE_OFFSETS) != 0;

    if (by_offset && grouping->flags & GROUP_FOLD_UNNAMED &&
        !profile_names_state(grouping->profile)) {
        g_ptr_array_add(
            grouping->warnings,
            g_strdup_printf(
                "%s has no names for the CPU's state, so fields are compared by offset, and one "
                "that moved between the builds shows as gone and new: use builds with debug info",
                grouping->profile->path));
    }
    FOREACH_ITEM (const StateField, field, grouping->profile->ops->state) {
        Count uses = count_sum(field->loads, field->stores);
        g_autofree char *offset =
            g_strdup_printf("env%c0x%" G_GINT64_MODIFIER "x", field->offset < 0 ? '-' : '+',
                            field->offset < 0 ? -(guint64)field->offset : (guint64)field->offset);
        Group *group = add_row(grouping, by_offset ? offset : field->name, uses);

        group->calls = count_sum(group->calls, uses);
        group->ops.ir[ROLE_LOAD_STATE] = count_sum(group->ops.ir[ROLE_LOAD_STATE], field->loads);
        group->ops.ir[ROLE_STORE_STATE] = count_sum(group->ops.ir[ROLE_STORE_STATE], field->stores);
    }
    return check(grouping->profile, FALSE, error);
}
