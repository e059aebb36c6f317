/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/collect.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "format/build.h"
#include "format/sum.h"
#include "format/write.h"

#define MAX_LOG_BYTES 4000

/* A file that is still being written has a name that starts with a dot. */
#define PROFILE_PATTERN "^" RUN_PROFILE_NAME
#define LOG_PATTERN "^" RUN_LOG_NAME "\\.[0-9]+$"

static GPtrArray *matching_paths(const Run *run, const char *pattern)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(run->folder, 0, NULL);

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (g_regex_match_simple(pattern, name, G_REGEX_RAW, 0)) {
            g_ptr_array_add(paths, g_build_filename(run->folder, name, NULL));
        }
    }
    return paths;
}

static void fail_for_no_profile(const Run *run, GError **error)
{
    const RunResult *result = &run->result;
    g_autoptr(GPtrArray) logs = matching_paths(run, LOG_PATTERN);
    g_autoptr(GString) said = g_string_new(NULL);
    g_autoptr(GBytes) errors = run_output(run, 2);

    for (guint i = 0; i < logs->len; i++) {
        g_autofree char *log = NULL;
        if (g_file_get_contents(logs->pdata[i], &log, NULL, NULL)) {
            g_string_append(said, log);
        }
    }
    g_string_append_len(said, g_bytes_get_data(errors, NULL),
                        (gssize)MIN(g_bytes_get_size(errors), MAX_LOG_BYTES));
    g_string_truncate(said, MAX_LOG_BYTES);
    g_strchomp(said->str);
    if (result->timed_out) {
        fail(error, "the command ran out of time and was killed, which leaves no profile");
    } else if (result->signal == SIGKILL) {
        fail(error, "the command was killed with SIGKILL, which leaves no profile");
    } else {
        fail(error, "Valgrind ended with status %d and left no profile%s%s", result->exit_status,
             *said->str ? ":\n" : "", said->str);
    }
}

/* File names hold pids, so the order of the sum is taken from what the files hold. */
static int compare_parts(gconstpointer a_pointer, gconstpointer b_pointer)
{
    const Profile *a = *(Profile *const *)a_pointer;
    const Profile *b = *(Profile *const *)b_pointer;
    int order = (g_strcmp0(b->process, "first") == 0) - (g_strcmp0(a->process, "first") == 0);

    order = order ? order : strcmp(a->command, b->command);
    return order ? order : count_order(b->totals[0], a->totals[0]);
}

/* The first process has ended if its last program says so, and not only that it went on. */
static gboolean has_final_part(const GPtrArray *parts)
{
    FOREACH (const Profile, part, parts) {
        if (part->format == 0) {
            return TRUE;
        }
        const char *suffix = strrchr(part->path, '/') + 1 + strlen(RUN_PROFILE_NAME);
        gboolean is_forked = g_strcmp0(part->process, "fork") == 0 ||
                             (*suffix == '.' && !g_str_has_prefix(suffix, ".exec"));
        if (!is_forked && (part->ending == ENDING_EXIT || part->ending == ENDING_SIGNAL)) {
            return TRUE;
        }
    }
    return FALSE;
}

/* Each process has a log named by its pid, and so has each child's profile. */
static guint count_lost_children(const Run *run, const GPtrArray *profiles)
{
    g_autoptr(GPtrArray) logs = matching_paths(run, LOG_PATTERN);
    g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
    guint n_lost = 0;

    FOREACH (const char, path, profiles) {
        const char *suffix = strrchr(path, '/') + 1 + strlen(RUN_PROFILE_NAME);
        g_hash_table_add(pids, GINT_TO_POINTER(atoi(suffix + strspn(suffix, ".pid"))));
    }
    FOREACH (const char, log, logs) {
        n_lost += !g_hash_table_contains(pids, GINT_TO_POINTER(atoi(strrchr(log, '.') + 1)));
    }
    return n_lost > 0 ? n_lost - 1 : 0;
}

static void set_ending(Profile *profile, const RunResult *result)
{
    profile->ending = result->signal ? ENDING_SIGNAL : ENDING_EXIT;
    profile->ending_code = result->signal ? result->signal : result->exit_status;
}

Profile *run_profile(const Run *run, ReadFlags flags, GError **error)
{
    g_autoptr(GPtrArray) paths = matching_paths(run, PROFILE_PATTERN);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);

    g_assert(run->is_finished);
    if (paths->len == 0) {
        fail_for_no_profile(run, error);
        return NULL;
    }
    for (guint i = 0; i < paths->len; i++) {
        Profile *part = profile_read(paths->pdata[i], flags, error);
        if (!part) {
            return NULL;
        }
        g_ptr_array_add(parts, part);
    }
    g_ptr_array_sort(parts, compare_parts);

    gboolean is_whole = has_final_part(parts);
    Profile *profile =
        parts->len == 1 ? g_ptr_array_steal_index(parts, 0) : profile_sum(parts, error);
    if (!profile) {
        return NULL;
    }
    profile->path = profile_intern(profile, "the recording");
    set_ending(profile, &run->result);
    guint n_lost = count_lost_children(run, paths);
    if (n_lost > 0) {
        g_autofree char *text =
            g_strdup_printf("there is no profile of %u of the program's children, and so no count: "
                            "a child was killed with SIGKILL, or could not write its file",
                            n_lost);
        g_ptr_array_add(profile->warnings, (gpointer)profile_intern(profile, text));
    }
    if (!is_whole) {
        g_ptr_array_add(profile->incomplete,
                        (gpointer)profile_intern(profile,
                                                 "the end of the first process is missing: "
                                                 "it was killed, or went on outside Valgrind"));
    }
    return profile;
}

gboolean run_save(const Run *run, const Profile *sum, const char *path, GError **error)
{
    g_autoptr(GPtrArray) paths = matching_paths(run, PROFILE_PATTERN);
    g_autoptr(Profile) read = sum ? NULL : run_profile(run, READ_FUNCTIONS, error);

    sum = sum ? sum : read;
    if (!sum) {
        return FALSE;
    }
    if (paths->len == 1 && sum->incomplete->len == 0 && count_lost_children(run, paths) == 0) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(paths->pdata[0], FALSE, error);
        return file && file_replace(path, g_mapped_file_get_contents(file),
                                    g_mapped_file_get_length(file), error);
    }
    g_autoptr(Profile) whole = run_profile(run, READ_SITES, error);
    return whole && profile_write(whole, path, error);
}
