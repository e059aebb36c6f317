/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Getting the profile that a report is about. */
#include "commands/arguments.h"

#include <string.h>

#include "base/file.h"
#include "base/parallel.h"
#include "format/events.h"
#include "format/timeline.h"
#include "names/guest-symbols.h"
#include "names/names.h"
#include "names/namesakes.h"
#include "names/setup.h"
#include "run/interrupt.h"
#include "time/timed-run.h"

RunSpec arguments_run_spec(const Arguments *arguments)
{
    return (RunSpec){
        .argv = (const char *const *)arguments->command,
        .tool_options = (const char *const *)arguments->tool_options,
        .environment = (const char *const *)arguments->environment,
        .inherits_environment = arguments->inherits_environment,
    };
}

void arguments_need_event(Arguments *arguments, const char *event)
{
    arguments_need_option(arguments, event ? event_kind(event).tool_option : NULL);
    if (g_strcmp0(event, EVENT_TIME) == 0 && arguments->command[0]) {
        arguments->wants_time = TRUE;
        arguments_add_default(arguments, "--dump-instr=yes");
    }
}

/* A guest's executable often has the name of a function, so to be a file is not enough. */
static gboolean is_profile(const char *path)
{
    g_autoptr(Profile) profile =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? profile_read(path, READ_NO_STACKS, NULL) : NULL;

    return profile != NULL;
}

gboolean arguments_have_function(Arguments *arguments)
{
    const char *first = arguments->operands[0];
    const char *second = first ? arguments->operands[1] : NULL;

    if (!first) {
        arguments->status = report_usage(arguments, "name a function; `tcgprof top` lists them");
    } else if ((strpbrk(first, "./") || (second && !g_file_test(second, G_FILE_TEST_EXISTS))) &&
               is_profile(first)) {
        arguments->status = report_usage(
            arguments, "a function comes first: tcgprof %s FUNCTION %s", arguments->name, first);
    }
    return arguments->status == STATUS_OK;
}

gboolean arguments_check_output(const Arguments *arguments, const char *path, GError **error)
{
    for (char **input = arguments->operands; *input; input++) {
        if (!file_check_distinct(path, *input, error)) {
            return FALSE;
        }
    }
    return arguments->operands[0] || arguments->command[0] ||
           file_check_distinct(path, DEFAULT_PROFILE, error);
}

void print_warnings(const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        print_warning("%s", (const char *)texts->pdata[i]);
    }
}

GPtrArray *choose_functions(const Profile *profile, const char *name, GError **error)
{
    GPtrArray *functions = profile_find_functions(profile, name, error);

    for (guint i = 1; functions && i < functions->len;) {
        const Function *costliest = functions->pdata[0];
        const Function *other = functions->pdata[i];
        if (other->file == costliest->file && other->object == costliest->object) {
            i++;
            continue;
        }
        print_note("this is the costliest of that name; there is also %s:%s",
                   other->file == costliest->file ? other->object : other->file, other->name);
        g_ptr_array_remove_index(functions, i);
    }
    return functions;
}

void warn_about_profile(const Profile *profile)
{
    g_autoptr(GPtrArray) cautions = profile_cautions(profile);

    print_warnings(cautions);
}

void note_noise(const Profile *profile)
{
    guint n_reasons = profile->reproducible ? 0 : profile->noise->len;

    if (n_reasons > 0) {
        print_note("the counts may not repeat: %s%s", g_array_index(profile->noise, Noise, 0).text,
                   n_reasons > 1 ? "; `tcgprof stat` has more reasons" : "");
    }
}

static Profile *record(Arguments *arguments, ReadFlags flags, const char *needed, GError **error)
{
    arguments_need_option(arguments, needed);
    RunSpec spec = arguments_run_spec(arguments);
    spec.output = RUN_OUTPUT_TO_STDERR;

    g_autoptr(TimedRun) timed = arguments->wants_time ? timed_run_new(&spec, error) : NULL;

    if (arguments->wants_time && !timed) {
        return NULL;
    }
    interrupt_catch();

    g_autoptr(Run) run = run_start(&spec, error);
    const RunResult *result = run ? run_finish(run) : NULL;
    Profile *profile = run ? run_profile(run, timed ? READ_SITES : flags, error) : NULL;

    if (profile && timed) {
        run_show_output(run, stderr);
        if (!timed_run_add(timed, run, profile, error)) {
            g_clear_pointer(&profile, profile_free);
        }
    }
    interrupt_release();
    if (!result) {
        return NULL;
    }
    if (profile) {
        note_noise(profile);
    }
    if (profile && !run_check_script(run, error)) {
        g_clear_pointer(&profile, profile_free);
        arguments->status = STATUS_COMMAND_FAILED;
        return NULL;
    }
    /* Without a profile, a plain exit is Valgrind refusing its options. */
    if (profile ? result->exit_status != 0 : result->signal != 0) {
        arguments->status = STATUS_COMMAND_FAILED;
    }
    return profile;
}

static Profile *read_profiles(char **paths, ReadFlags flags, GError **error)
{
    Profile *profile = profile_read_all((const char *const *)paths, flags, error);
    g_autofree char *program = profile ? NULL : g_find_program_in_path(paths[0]);

    if (program) {
        g_autofree char *cause = g_strdup((*error)->message);
        g_clear_error(error);
        fail(error, "%s; to run %s, put -- before it", cause, paths[0]);
    }
    return profile;
}

static Profile *load(Arguments *arguments, char **paths, ReadFlags flags, const char *needed,
                     GError **error)
{
    if (arguments->command[0] && paths[0]) {
        fail(error, "give either profiles or `-- COMMAND`, not both '%s' and a command", paths[0]);
        return NULL;
    }
    if (arguments->command[0]) {
        return record(arguments, flags, needed, error);
    }
    if (paths[0]) {
        return read_profiles(paths, flags, error);
    }
    if (!g_file_test(DEFAULT_PROFILE, G_FILE_TEST_EXISTS)) {
        fail(error, "there is no " DEFAULT_PROFILE " here: name a profile, give `-- COMMAND`, or "
                    "run `tcgprof record` first");
        return NULL;
    }
    return profile_read(DEFAULT_PROFILE, flags, error);
}

static gboolean check_run_options(const Arguments *arguments, GError **error)
{
    return arguments->command[0] ||
           (!arguments->environment[0] && !arguments->inherits_environment &&
            !arguments->tool_options[0]) ||
           fail(error,
                "-d, -g, --time, --env and the tool's options need `-- COMMAND`: a saved profile "
                "cannot change");
}

/* Prints the error, and returns NULL. */
static gpointer give_up(Arguments *arguments, const GError *error)
{
    int status = report_error(error);

    arguments->status = arguments->status ? arguments->status : status;
    return NULL;
}

/* Makes the profiles what the options ask for, and prints their warnings, or the error. */
static gboolean prepare(Arguments *arguments, GPtrArray *profiles)
{
    g_autoptr(GError) error = NULL;

    for (guint i = 0; arguments->guest_symbols && i < profiles->len; i++) {
        profiles->pdata[i] = guest_symbols_apply(arguments->guest_symbols, profiles->pdata[i]);
    }
    namesakes_align(profiles);
    timelines_align(profiles);
    if (!selection_is_empty(&arguments->selection) &&
        !selection_apply(&arguments->selection, profiles, &error)) {
        return give_up(arguments, error) != NULL;
    }
    FOREACH (const Profile, profile, profiles) {
        warn_about_profile(profile);
    }
    return TRUE;
}

static gboolean add_loaded(Arguments *arguments, GPtrArray *profiles, char **paths, ReadFlags flags,
                           const char *needed)
{
    g_autoptr(GError) error = NULL;
    Profile *profile =
        check_run_options(arguments, &error) ? load(arguments, paths, flags, needed, &error) : NULL;

    if (!profile) {
        return give_up(arguments, error) != NULL;
    }
    g_ptr_array_add(profiles, profile);
    return TRUE;
}

Profile *arguments_load(Arguments *arguments, guint first_operand, ReadFlags flags,
                        const char *needed)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    char **paths = arguments->operands + MIN(first_operand, arguments->n_operands);

    return add_loaded(arguments, profiles, paths, flags, needed) && prepare(arguments, profiles)
               ? g_ptr_array_steal_index(profiles, 0)
               : NULL;
}

typedef struct Reading {
    const char *path;
    ReadFlags flags;
    Profile *profile;
    GError *error;
} Reading;

static void read_one(guint index, gpointer readings)
{
    Reading *reading = (Reading *)readings + index;

    if (!reading->error) {
        reading->profile = profile_read(reading->path, reading->flags, &reading->error);
    }
}

static void reading_clear(gpointer data)
{
    Reading *reading = data;

    g_clear_pointer(&reading->profile, profile_free);
    g_clear_error(&reading->error);
}

/* All at once, since a boot's profile takes most of a second. */
static GArray *read_each(const Arguments *arguments, ReadFlags flags)
{
    GArray *readings = g_array_new(FALSE, TRUE, sizeof(Reading));
    char **path = arguments->operands;

    g_array_set_clear_func(readings, reading_clear);
    g_array_set_size(readings, arguments->n_operands);
    FOREACH_ITEM (Reading, reading, readings) {
        *reading = (Reading){.path = *path++, .flags = flags};
        check_run_options(arguments, &reading->error);
    }
    parallel_for(readings->len, read_one, readings->data);
    return readings;
}

static gboolean has_tool_option(const Arguments *arguments, const char *option)
{
    g_autofree char *name = g_strndup(option + 2, strcspn(option + 2, "=") + 1);

    for (char **given = arguments->tool_options; *given; given++) {
        if (g_str_has_prefix(*given + strspn(*given, "-"), name)) {
            return TRUE;
        }
    }
    return FALSE;
}

/*
 * A command is recorded as the profile that it is compared with was, but for what it says itself.
 */
static void record_like(Arguments *arguments, const Profile *saved)
{
    g_auto(GStrv) options = setup_tool_options(profile_setting(saved, SETUP_OPTIONS));
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    gboolean chose_rows = has_tool_option(arguments, "--jit-detail=") ||
                          has_tool_option(arguments, "--guest-stacks=");

    for (char **option = options; *option; option++) {
        if (g_str_has_prefix(*option, "--") && !has_tool_option(arguments, *option) &&
            !(chose_rows && g_str_has_prefix(*option, "--jit-detail="))) {
            g_ptr_array_insert(wanted, 0, *option);
        }
    }
    if (saved->has_guest_stacks && !chose_rows) {
        arguments_need_option(arguments, "--guest-stacks=yes");
    }
    FOREACH (const char, option, wanted) {
        arguments_need_option(arguments, option);
    }
}

GPtrArray *arguments_load_each(Arguments *arguments, ReadFlags flags, const char *needed)
{
    g_autoptr(GPtrArray) profiles = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    g_autoptr(GArray) readings = read_each(arguments, flags);

    FOREACH_ITEM (Reading, reading, readings) {
        if (!reading->profile) {
            return give_up(arguments, reading->error);
        }
        g_ptr_array_add(profiles, g_steal_pointer(&reading->profile));
    }
    if (profiles->len > 0) {
        record_like(arguments, profiles->pdata[profiles->len - 1]);
    }
    if ((arguments->command[0] || profiles->len == 0) &&
        !add_loaded(arguments, profiles, arguments->operands + arguments->n_operands, flags,
                    needed)) {
        return NULL;
    }
    return prepare(arguments, profiles) ? g_steal_pointer(&profiles) : NULL;
}
