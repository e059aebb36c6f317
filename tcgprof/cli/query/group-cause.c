/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping by why QEMU did something. The key's name is the kind of cause in the profile. */
#include "query/group.h"

#include "base/error.h"

static gboolean require_kind(const Profile *profile, const char *name, GError **error)
{
    const CauseKind *kind = profile_cause_kind(profile, name);

    if (!profile->qemu) {
        return fail(error, "%s has no causes: only tcgprof's profiles of QEMU do", profile->path);
    }
    if (!kind) {
        return fail(error,
                    "%s was recorded without what --by %s needs: record it again, without "
                    "--causes=no, or give `-- COMMAND` in place of the profile",
                    profile->path, name);
    }
    return !kind->lack || fail(error, "%s has no rows by %s: %s", profile->path, name, kind->lack);
}

gboolean group_by_cause(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;
    const char *kind = group_keys[grouping->by].name;

    if (!require_kind(profile, kind, error)) {
        return FALSE;
    }
    FOREACH_ITEM (const CauseCell, cell, profile->causes) {
        if (g_str_equal(cell->kind, kind)) {
            Group *group = grouping_add(grouping, cell->label, cell->label, "");
            const Count costs[PROFILE_MAX_EVENTS] = {cell->ir};

            group_add_self(grouping, group, costs, costs);
            group->calls = count_sum(group->calls, cell->calls);
            group_add_share(grouping, group, cell->function, cell->ir, cell->calls);
        }
    }
    return TRUE;
}
