/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys of generated code: its TCG op, its role, and the field of the CPU's state that it uses.
 */
#include "base/error.h"
#include "query/group.h"

static gboolean require_code(Grouping *grouping, gboolean needs_ops, GError **error)
{
    const Profile *profile = grouping->profile;

    if (!grouping_require_qemu(grouping, "generated code", error)) {
        return FALSE;
    }
    if (!profile->has_state) {
        return profile_fail_for_lack(profile, needs_ops ? "TCG ops" : "uses of the CPU's state",
                                     "--dump-ops=yes", error);
    }
    if (needs_ops && profile->ops_lack) {
        return fail(error, "%s has no TCG ops, since %s. `--by state` works without them",
                    profile->path, profile->ops_lack);
    }
    return profile->is_narrowed || profile->ops_covered == profile_jit_ir(profile) ||
           fail(error,
                "%s has only some threads of its process, and ops are not counted by thread: give "
                "the files of all its threads",
                profile->path);
}

static gboolean require_ops(Grouping *grouping, GError **error)
{
    return require_code(grouping, TRUE, error);
}

/* Generated code that is in no op is the prologue, unless a warning tells of more. */
static Group *find_named(Grouping *grouping, const Row *row, const char *name)
{
    return grouping_add_name(grouping, row->self && !row->at.op ? part_titles[PART_OTHER] : name);
}

static Group *find_op(Grouping *grouping, const Row *row)
{
    return find_named(grouping, row, row->at.op);
}

static void note_op(Grouping *grouping, Group *group, const Row *row)
{
    if (row->at.helper) {
        group_add_to_main(grouping, group, row->at.helper->name, row->inclusive[0]);
    } else {
        op_counts_add_code(&group->ops, row->at.role, row->calls, row->cost[0]);
    }
}

const KeyRules op_rules = {.find = find_op, .prepare = require_ops, .note = note_op};

static Group *find_role(Grouping *grouping, const Row *row)
{
    return find_named(grouping, row,
                      row->at.op && row->at.role != ROLE_NONE ? role_names[row->at.role] : NULL);
}

static void note_role(Grouping *grouping, Group *group, const Row *row)
{
    if (row->at.op) {
        group_add_to_main(grouping, group, row->at.op, row->cost[0]);
    }
}

const KeyRules role_rules = {.find = find_role, .prepare = require_ops, .note = note_role};

static Group *find_field(Grouping *grouping, const Row *row)
{
    gint64 offset = row->at.offset;

    if (!row->at.field || !(grouping->flags & GROUP_STATE_OFFSETS)) {
        return grouping_add_name(grouping, row->at.field);
    }
    g_autofree char *name =
        g_strdup_printf("env%c0x%" G_GINT64_MODIFIER "x", offset < 0 ? '-' : '+', ABS(offset));
    return grouping_add_name(grouping, name);
}

static gboolean require_state(Grouping *grouping, GError **error)
{
    if (grouping->flags & GROUP_FOLD_UNNAMED && grouping->profile->ops_lack) {
        grouping_warn(
            grouping,
            "%s has no names for the CPU's state, so fields are compared by offset, and one "
            "that moved between the builds shows as gone and new: use builds with debug info",
            grouping->profile->path);
    }
    return require_code(grouping, FALSE, error);
}

/* Each use is one host instruction. */
static void note_use(Grouping *grouping G_GNUC_UNUSED, Group *group, const Row *row)
{
    group->calls = count_sum(group->calls, row->cost[0]);
    op_counts_add_code(&group->ops, row->at.stores ? ROLE_STORE_STATE : ROLE_LOAD_STATE, 0,
                       row->cost[0]);
}

const KeyRules state_rules = {.find = find_field, .prepare = require_state, .note = note_use};
