/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/namesakes.h"

#include <string.h>

#include "format/build.h"
#include "format/sum.h"

char *name_without_source(const char *name)
{
    const char *open = strrchr(name, '(');
    const char *close = open ? strchr(open, ')') : NULL;

    return g_str_has_prefix(name, NAME_JIT_PREFIX) && close && open[-1] == ' ' &&
                   (!close[1] || close[1] == '@')
               ? g_strdup_printf("%.*s%s", (int)(open - 1 - name), name, close + 1)
               : g_strdup(name);
}

static GHashTable *guest_names(const Profile *profile)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);

    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit && !g_str_has_prefix(function->name, NAME_JIT_PREFIX "0x")) {
            g_hash_table_add(names, (gpointer)function->name);
        }
    }
    return names;
}

/* Adds the plain names that `others` has, and `own` has only with a source. */
static void find_gained(GHashTable *gained, GHashTable *own, GHashTable *others)
{
    GHashTableIter iterator;
    gpointer name;

    for (g_hash_table_iter_init(&iterator, own); g_hash_table_iter_next(&iterator, &name, NULL);) {
        g_autofree char *bare = name_without_source(name);
        if (g_hash_table_contains(others, bare) && !g_hash_table_contains(own, bare) &&
            !g_hash_table_contains(others, name)) {
            g_hash_table_add(gained, g_steal_pointer(&bare));
        }
    }
}

/* Takes `profile`.  */
static Profile *drop_sources(Profile *profile, GHashTable *gained)
{

    FOREACH (Function, function, profile->functions) {
        g_autofree char *bare = name_without_source(function->name);
        if (g_hash_table_contains(gained, bare)) {
            function->name = profile_intern(profile, bare);
        }
    }
    return profile_join_renamed(profile);
}

void namesakes_align(GPtrArray *profiles)
{
    g_autoptr(GHashTable) gained = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 1; i < profiles->len; i++) {
        g_autoptr(GHashTable) old = guest_names(profiles->pdata[i - 1]);
        g_autoptr(GHashTable) new = guest_names(profiles->pdata[i]);
        find_gained(gained, new, old);
        find_gained(gained, old, new);
    }
    for (guint i = 0; g_hash_table_size(gained) > 0 && i < profiles->len; i++) {
        profiles->pdata[i] = drop_sources(profiles->pdata[i], gained);
    }
}
