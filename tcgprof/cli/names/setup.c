/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "names/setup.h"

#include <string.h>

#include "base/text.h"

/* `only` follows a name that `others` lacks. A changed one is named if `names_changed`. */
static void name_variables(GString *names, char **variables, char **others, const char *only,
                           gboolean names_changed)
{
    for (char **variable = variables; *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
        gboolean is_in_both = g_environ_getenv(others, name) != NULL;
        if (*name && !g_strv_contains((const char *const *)others, *variable) &&
            (names_changed || !is_in_both)) {
            g_string_append_printf(names, "%s%s%s", names->len ? ", " : "", name,
                                   is_in_both ? "" : only);
        }
    }
}

char *variables_difference(const char *old, const char *new)
{
    if (!old || !new) {
        return NULL;
    }
    g_auto(GStrv) before = g_strsplit(old, " ", -1);
    g_auto(GStrv) after = g_strsplit(new, " ", -1);
    g_autoptr(GString) names = g_string_new(NULL);

    name_variables(names, after, before, " (newly set)", TRUE);
    name_variables(names, before, after, " (no longer set)", FALSE);
    return names->len ? g_strconcat("the environment differs in ", names->str, NULL) : NULL;
}

static void add_difference(GPtrArray *differences, const char *what, const char *old,
                           const char *new)
{
    if (g_strcmp0(old, new) != 0) {
        g_ptr_array_add(differences, g_strdup_printf("%s: '%s' against '%s'", what,
                                                     old ? old : "unknown", new ? new : "unknown"));
    }
}

static const char *arguments_of(const Profile *profile)
{
    const char *space = strchr(profile->command, ' ');

    return space ? space + 1 : "";
}

gboolean profile_has_guest_code(const Profile *profile, const GuestFile *wanted)
{
    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        if (file->digest == wanted->digest ||
            (file->bare_digest && file->bare_digest == wanted->bare_digest)) {
            return TRUE;
        }
    }
    return FALSE;
}

static void add_changed_guests(GPtrArray *differences, const Profile *old, const Profile *new)
{
    FOREACH_ITEM (const GuestFile, was, old->guest_files) {
        const char *name = text_basename(was->path);
        gboolean has_name = FALSE;
        FOREACH_ITEM (const GuestFile, is, new->guest_files) {
            has_name |= g_str_equal(name, text_basename(is->path));
        }
        if (has_name && !profile_has_guest_code(new, was)) {
            g_ptr_array_add(differences,
                            g_strdup_printf("the code in the guest's file %s differs", name));
        }
    }
}

static void add_environment(GPtrArray *differences, const Profile *old, const Profile *new)
{
    const char *before = profile_setting(old, SETUP_ENVIRONMENT);
    const char *after = profile_setting(new, SETUP_ENVIRONMENT);
    g_autofree char *named = variables_difference(profile_setting(old, SETUP_VARIABLES),
                                                  profile_setting(new, SETUP_VARIABLES));

    if (named && g_strcmp0(before, after) != 0) {
        g_ptr_array_add(differences, g_steal_pointer(&named));
    } else {
        add_difference(differences, "the environment's digest differs", before, after);
    }
}

static gboolean is_nameless_system(const Profile *profile)
{
    FOREACH (const Function, function, profile->functions) {
        if (function->is_jit && *function->file == '/') {
            return FALSE;
        }
    }
    return g_strcmp0(profile->qemu, "system") == 0 && profile_total(profile, "Gi") > 0;
}

GPtrArray *setup_differences(const Profile *old, const Profile *new)
{
    static const struct {
        const char *key;
        const char *what;
        gboolean goes_with_host;
    } settings[] = {
        {"tool", "tcgprof's build differs", TRUE},
        {"valgrind", "Valgrind differs", TRUE},
        {"libc", "the host's libc differs", TRUE},
        {"cpu", "the CPU's features differ", TRUE},
        {"options", "the tool's options differ", FALSE},
        {"path-lengths", "the lengths of the paths differ", FALSE},
        {"streams", "the standard streams are of other kinds", FALSE},
    };
    GPtrArray *differences = g_ptr_array_new_with_free_func(g_free);

    add_difference(differences, "the arguments differ", arguments_of(old), arguments_of(new));
    if (old->format == 0 || new->format == 0) {
        add_difference(differences, "the profiler differs", old->creator, new->creator);
        return differences;
    }
    add_difference(differences, "the hosts differ", profile_host(old), profile_host(new));
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (!settings[i].goes_with_host || g_str_equal(profile_host(old), profile_host(new))) {
            add_difference(differences, settings[i].what, profile_setting(old, settings[i].key),
                           profile_setting(new, settings[i].key));
        }
    }
    if (profile_setting(old, "limits") && profile_setting(new, "limits")) {
        add_difference(differences, "the limits on resources (ulimit) differ",
                       profile_setting(old, "limits"), profile_setting(new, "limits"));
    }
    add_environment(differences, old, new);
    add_changed_guests(differences, old, new);
    if (old->has_guest_stacks != new->has_guest_stacks) {
        g_ptr_array_add(differences,
                        g_strdup("only one has guest stacks, so its guest functions' calls and "
                                 "inclusive costs mean something else: record both with -g"));
    }
    if (g_strcmp0(old->qemu, new->qemu) == 0 &&
        is_nameless_system(old) != is_nameless_system(new)) {
        g_ptr_array_add(differences, g_strdup("only one has names for its guest's code: give the "
                                              "other its symbols too, with --guest-symbols"));
    }
    return differences;
}

/* Each word of the setting that the tool writes starts with "--", and a pattern can hold spaces. */
char **setup_tool_options(const char *setting)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    g_auto(GStrv) words = g_regex_split_simple(" (?=--)", setting ? setting : "", G_REGEX_RAW, 0);

    g_strv_builder_addv(options, (const char **)words);
    if (!setup_counts_rep_once(setting)) {
        g_strv_builder_add(options, "--count-rep=pass");
    }
    return g_strv_builder_end(options);
}

gboolean setup_counts_rep_once(const char *setting)
{
    return setting && strstr(setting, "--count-rep=once");
}
