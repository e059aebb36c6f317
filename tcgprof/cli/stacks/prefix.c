/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "stacks/prefix.h"

#include "base/error.h"
#include "base/tuple-table.h"
#include "format/build.h"
#include "query/group.h"
#include "query/join.h"

typedef struct Prefixer {
    Profile *profile;
    Grouping *grouping;
    GPtrArray *groups;  /* Group or NULL, for each old context */
    GHashTable *copies; /* an old context or a value, and the group -> the new Context */
} Prefixer;

static void find_group(const Row *row, gpointer data)
{
    Prefixer *prefixer = data;

    g_ptr_array_add(prefixer->groups,
                    prefixer->grouping->key->rules->find(prefixer->grouping, row));
}

static Context *add_values(const Prefixer *prefixer, const Group *group)
{
    Profile *profile = prefixer->profile;
    const char *unknown = profile_intern(profile, NAME_UNKNOWN);
    Context *parent = NULL;

    for (guint i = 0; prefixer->grouping->parts[i]; i++) {
        const char *name = profile_intern(profile, group ? group->values[i] : NAME_NONE);
        parent = profile_add_context(
            profile, &(Context){.parent = parent,
                                .phase = PHASE_NONE,
                                .function = profile_function(profile, unknown, unknown, name)});
    }
    return parent;
}

/* The copy of a context's stack that hangs below the values of `group`. */
static Context *copy_below(const Prefixer *prefixer, const Context *context, const Group *group)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new(); /* the outermost last; NULL for the values */
    Context *copy = NULL;

    while (!(copy = g_hash_table_lookup(prefixer->copies, TUPLE(context, group, 0)))) {
        g_ptr_array_add(missing, (gpointer)context);
        if (!context) {
            break;
        }
        context = context->parent;
    }
    while (missing->len > 0) {
        context = g_ptr_array_steal_index(missing, missing->len - 1);
        copy = context ? profile_add_context(prefixer->profile,
                                             &(Context){.parent = copy,
                                                        .phase = context->phase,
                                                        .function = context->function})
                       : add_values(prefixer, group);
        tuple_table_insert(prefixer->copies, TUPLE(context, group, 0), copy);
    }
    return copy;
}

gboolean stacks_prefix(Profile *profile, const Key *key, GError **error)
{
    const Key *joined = key->parts[0] ? key : key_join((const Key *[]){key, NULL});
    g_autoptr(Grouping) grouping =
        grouping_new_prepared(profile, joined, GROUP_EXACT, NULL, NULL, error);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    g_autoptr(GHashTable) copies = tuple_table_new(NULL);
    Prefixer prefixer = {profile, grouping, groups, copies};

    if (!grouping) {
        return FALSE;
    }
    if (key->needs & ~cost_table_dimensions(stacks_table, profile)) {
        return fail(error, "the call stacks of %s are not split by %s", profile->path, key->name);
    }
    stacks_table->scan(&(Scan){profile, key->needs, NULL, find_group, &prefixer});

    g_autoptr(GPtrArray) old = g_steal_pointer(&profile->contexts);
    profile->contexts = g_ptr_array_new();
    FOREACH (const Context, context, old) {
        Context *copy = copy_below(&prefixer, context, groups->pdata[context->index]);
        copy->self = context->self;
        copy->calls = context->calls;
    }
    profile_add_up_contexts(profile);
    return TRUE;
}
