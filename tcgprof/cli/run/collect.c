/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "run/collect.h"

#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/foreach.h"
#include "base/text.h"
#include "format/build.h"
#include "format/read.h"
#include "format/sum.h"
#include "format/write.h"

#define MOST_QUOTED_BYTES 4000

static void fail_for_no_profile(const Run *run, GError **error)
{
    const RunResult *result = &run->result;
    g_autoptr(GString) said = g_string_new(run->inbox->log->str);
    g_autoptr(GBytes) errors = run_output(run, STDERR_FILENO);

    g_string_append_len(said, g_bytes_get_data(errors, NULL),
                        (gssize)MIN(g_bytes_get_size(errors), MOST_QUOTED_BYTES));
    g_string_truncate(said, MOST_QUOTED_BYTES);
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

/* Callgrind writes files. */
static gboolean read_written(const Run *run, GPtrArray *parts, ReadFlags flags, GError **error)
{
    g_autoptr(GDir) folder = run->folder ? g_dir_open(run->folder, 0, NULL) : NULL;

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(run->folder, name, NULL);

        if (g_str_has_prefix(name, RUN_PROFILE_NAME)) {
            Profile *part = profile_read(path, flags, error);
            if (!part) {
                return FALSE;
            }
            g_ptr_array_add(parts, part);
        }
    }
    return TRUE;
}

static void add_text(Profile *profile, GPtrArray *texts, const char *text)
{
    g_autofree char *printable = text_printable(text);

    g_ptr_array_add(texts, (gpointer)profile_intern(profile, printable));
}

/* When Valgrind gives up, the reason is only in its log. */
static void quote_log(Profile *profile, const Inbox *inbox)
{
    const char *reason = strstr(inbox->log->str, "valgrind: ");

    if (profile->incomplete->len > 0 && reason) {
        g_autofree char *line = g_strndup(reason, strcspn(reason, "\n"));
        add_text(profile, profile->warnings, line);
    }
}

/* A process that ran without the tool has been warned of by the one that started it. */
static void note_lost(Profile *profile, const Inbox *inbox)
{
    const char *first = NULL;
    Noise noise = {.kind = profile_intern(profile, "lost")};

    FOREACH_NODE (node, inbox->senders) {
        const Sender *sender = g_tree_node_value(node);

        if (!sender->has_ended && sender->program && sender->origin != ORIGIN_UNCOUNTED) {
            first = noise.count++ ? first : sender->program;
        }
    }
    if (noise.count) {
        g_autofree char *text = g_strdup_printf(
            "there is no profile of %" G_GUINT64_FORMAT " of the program's children, and so no "
            "count: %s%s was killed with SIGKILL, or Valgrind could not start it",
            noise.count, first, noise.count > 1 ? ", for one," : "");
        add_text(profile, profile->warnings, text);
        noise.text = profile_intern(profile, "a process left no profile: let it end by itself, or "
                                             "by a signal other than SIGKILL");
        g_array_append_val(profile->noise, noise);
        profile->reproducible = FALSE;
    }
    if (!inbox_has_first_end(inbox)) {
        add_text(profile, profile->incomplete,
                 "the end of the first process is missing: it was killed, or went on outside "
                 "Valgrind");
        profile->reproducible = FALSE;
    }
}

static int compare_processes(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(Process *const *)a)->id, (*(Process *const *)b)->id);
}

/* Gives a row to each process whose end is missing, and numbers them all in order of birth. */
static void list_processes(Profile *profile, const Inbox *inbox)
{
    static const char *const origins[] = {"first", "fork", "exec", "exec"};
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    guint number = 0;

    FOREACH (Process, process, profile->processes) {
        g_hash_table_insert(by_id, (gpointer)process->id, process);
    }
    FOREACH_NODE (node, inbox->senders) {
        const Sender *sender = g_tree_node_value(node);
        Process *process = g_hash_table_lookup(by_id, sender->id);

        if (sender->has_ended) {
            continue;
        }
        process = process ? process
                          : profile_add_process(
                                profile,
                                &(Process){
                                    .program = profile_intern(
                                        profile, sender->program ? sender->program : NAME_UNKNOWN),
                                    .origin = profile_intern(profile, origins[sender->origin]),
                                    .id = profile_intern(profile, sender->id),
                                });
        process->ending = ENDING_LOST;
        process->why_lost =
            profile_intern(profile, sender->origin == ORIGIN_UNCOUNTED
                                        ? "it ran without the tool"
                                        : "SIGKILL, or Valgrind could not start it");
    }
    g_ptr_array_sort(profile->processes, compare_processes);
    FOREACH (Process, process, profile->processes) {
        process->number = ++number;
    }
}

static Profile *add_up(const Run *run, ReadFlags flags, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);
    Inbox *inbox = run->inbox;

    if (!fold_all(inbox, error) ||
        !sender_read(g_tree_lookup(inbox->senders, FIRST_ID), flags, parts, error) ||
        !read_written(run, parts, flags, error)) {
        return NULL;
    }
    if (inbox->folded) {
        g_autoptr(GPtrArray) all = g_ptr_array_new();

        g_ptr_array_extend(all, parts, NULL, NULL);
        g_ptr_array_add(all, inbox->folded);
        return profile_sum(all, error);
    }
    if (parts->len == 0) {
        fail_for_no_profile(run, error);
        return NULL;
    }
    return parts->len == 1 ? g_ptr_array_steal_index(parts, 0) : profile_sum(parts, error);
}

Profile *run_profile(const Run *run, ReadFlags flags, GError **error)
{
    g_assert(run->is_finished);
    Profile *profile = add_up(run, flags, error);

    if (!profile) {
        return NULL;
    }
    profile->path = profile_intern(profile, RECORDING_NAME);
    profile->ending = run->inbox->has_until ? ENDING_UNTIL
                      : run->result.signal  ? ENDING_SIGNAL
                                            : ENDING_EXIT;
    profile->ending_code = run->result.signal ? run->result.signal : run->result.exit_status;
    quote_log(profile, run->inbox);
    if (profile->format > 0) {
        note_lost(profile, run->inbox);
        list_processes(profile, run->inbox);
    }
    return profile;
}

static GBytes *text_to_save(const Run *run, const ProfileEdit *edit, Profile **profile,
                            GError **error)
{
    const GPtrArray *texts = ((Sender *)g_tree_lookup(run->inbox->senders, FIRST_ID))->profiles;
    gboolean is_as_sent = !edit && texts->len == 1 && g_tree_nnodes(run->inbox->senders) == 1 &&
                          inbox_has_first_end(run->inbox);

    *profile = run_profile(run, is_as_sent ? READ_NO_STACKS : READ_SITES, error);
    if (*profile && edit) {
        *profile = edit->apply(*profile, edit->data);
    }
    return !*profile    ? NULL
           : is_as_sent ? g_bytes_ref(texts->pdata[0])
                        : g_string_free_to_bytes(profile_to_text(*profile));
}

static gboolean save_text(GBytes *text, const char *path, GError **error)
{
    return file_replace(path, g_bytes_get_data(text, NULL), g_bytes_get_size(text), error);
}

gboolean run_save(const Run *run, const char *path, GError **error)
{
    g_autoptr(Profile) profile = NULL;
    g_autoptr(GBytes) text = text_to_save(run, NULL, &profile, error);

    return text && save_text(text, path, error);
}

/* The path of a new file in the first folder that has room, or NULL. Only its owner may read it. */
static char *save_elsewhere(GBytes *text)
{
    const char *const folders[] = {g_get_tmp_dir(), "/var/tmp", "/tmp", g_get_home_dir(),
                                   "/dev/shm"};

    for (guint i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(folders[i], "callgrind.out.XXXXXX", NULL);
        int fd = g_mkstemp(path);

        if (fd < 0) {
            continue;
        }
        close(fd);
        if (g_file_set_contents_full(path, g_bytes_get_data(text, NULL),
                                     (gssize)g_bytes_get_size(text), G_FILE_SET_CONTENTS_NONE, 0600,
                                     NULL)) {
            return g_steal_pointer(&path);
        }
        unlink(path);
    }
    return NULL;
}

gboolean run_save_somewhere(const Run *run, const char *path, const ProfileEdit *edit,
                            Profile **profile, GError **error)
{
    g_autoptr(GBytes) text = text_to_save(run, edit, profile, error);
    g_autoptr(GError) why = NULL;

    if (!text || save_text(text, path, &why)) {
        return text != NULL;
    }
    g_autofree char *kept = save_elsewhere(text);
    return kept ? fail(error, "%s; the profile is kept as %s", why->message, kept)
                : fail(error, "%s; no other folder has room for it either", why->message);
}
