/* Questions about a finished profile. build.c makes and frees one. */
#include "format/profile.h"

#include <string.h>

#include "base/error.h"

#define SHOWN_ID_DIGITS 12

const char *const phase_names[PHASE_COUNT + 1] = {
    "init", "translate", "jit", "helper", "dispatch", "syscall", "other", "-",
};
const char *const part_names[PART_COUNT] = {"body", "entry", "exit", "other"};
const char *const part_titles[PART_COUNT] = {"", "(TB entry)", "(TB exit)", "(prologue and other)"};
const char *const ending_names[ENDING_COUNT] = {"unknown", "exit", "signal", "exec", "dump"};

int profile_event(const Profile *profile, const char *name)
{
    for (guint i = 0; i < profile->n_events; i++) {
        if (strcmp(profile->events[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

const char *event_tool_option(const char *name)
{
    static const char *const branch[] = {"Bcm", "Bim", NULL};
    static const char *const cache[] = {"Dr",   "Dw",   "I1mr", "D1mr", "D1mw",
                                        "ILmr", "DLmr", "DLmw", NULL};

    if (g_strv_contains(branch, name)) {
        return "--branch-sim=yes";
    }
    return g_strv_contains(cache, name) ? "--cache-sim=yes" : NULL;
}

int profile_require_event(const Profile *profile, const char *name, GError **error)
{
    int event = profile_event(profile, name);
    if (event >= 0) {
        return event;
    }

    const char *option = event_tool_option(name);
    if (option) {
        fail(error, "%s has no event '%s': record it with --tool-option=%s", profile->path, name,
             option);
        return -1;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < profile->n_events; i++) {
        g_string_append_printf(known, " %s", profile->events[i]);
    }
    g_autofree char *hint = suggestion(name, profile->events, profile->n_events);
    fail(error, "%s has no event '%s', only%s%s", profile->path, name, known->str, hint);
    return -1;
}

gboolean profile_fail_for_lack(const Profile *profile, const char *what, const char *option,
                               GError **error)
{
    return fail(error,
                "%s has no %s: record it with `tcgprof record --tool-option=%s`, or give "
                "`-- COMMAND` in place of the profile",
                profile->path, what, option);
}

Count profile_total(const Profile *profile, const char *event)
{
    int index = profile_event(profile, event);

    return index < 0 ? 0 : profile->totals[index];
}

const char *profile_setting(const Profile *profile, const char *key)
{
    for (guint i = 0; i < profile->setup->len; i++) {
        const Setting *setting = &g_array_index(profile->setup, Setting, i);
        if (strcmp(setting->key, key) == 0) {
            return setting->text;
        }
    }
    return NULL;
}

gboolean profile_failed(const Profile *profile)
{
    return profile->ending == ENDING_SIGNAL ||
           (profile->ending == ENDING_EXIT && profile->ending_code != 0);
}

gboolean profile_is_partial(const Profile *profile)
{
    return profile->ending == ENDING_DUMP || profile->ending == ENDING_EXEC;
}

char *profile_describe_ending(const Profile *profile)
{
    switch (profile->ending) {
    case ENDING_EXIT:
        return g_strdup_printf("exited with status %u", profile->ending_code);
    case ENDING_SIGNAL:
        return g_strdup_printf("was killed by signal %u (%s)", profile->ending_code,
                               strsignal((int)profile->ending_code));
    case ENDING_EXEC:
        return g_strdup("went on to execute another program");
    case ENDING_DUMP:
        return g_strdup("was still running");
    default:
        return g_strdup("ended in a way that the profile does not say");
    }
}

char *profile_describe_build(const Profile *profile)
{
    const char *build = profile_setting(profile, "program");
    if (!build) {
        return NULL;
    }
    g_autoptr(GRegex) long_id = g_regex_new(
        "((?:build|code) [0-9a-f]{" G_STRINGIFY(SHOWN_ID_DIGITS) "})[0-9a-f]+", 0, 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(build, -1);
    g_autofree char *text = g_regex_replace(long_id, valid, -1, 0, "\\1", 0, NULL);
    return g_strconcat(profile->qemu ? "QEMU " : "", text, NULL);
}

const char *function_home(const Function *function)
{
    return strcmp(function->file, NAME_UNKNOWN) == 0 ? function->object : function->file;
}
