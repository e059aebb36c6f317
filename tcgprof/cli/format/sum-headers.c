/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/sum-headers.h"

#include "base/error.h"
#include "format/build.h"

static gboolean add_totals(Profile *sum, const Profile *part, GError **error)
{
    for (guint i = 0; i < part->n_events; i++) {
        int event = profile_event(sum, part->events[i]);
        if (event < 0) {
            if (sum->n_events == PROFILE_MAX_EVENTS) {
                return fail(error, "%s: the profiles have more than the limit of %d events in all",
                            part->path, PROFILE_MAX_EVENTS);
            }
            event = (int)sum->n_events++;
            sum->events[event] = profile_intern(sum, part->events[i]);
        }
        sum->periods[event] = MAX(sum->periods[event], part->periods[i]);
        sum->totals[event] += part->totals[i];
        if (sum->totals[event] > COUNT_MAX) {
            return fail(error, "%s: the sum of %s overflows the limit of 2^63 - 1", part->path,
                        part->events[i]);
        }
    }
    return TRUE;
}

static void add_text(Profile *sum, GPtrArray *texts, const char *text)
{
    gpointer interned = (gpointer)profile_intern(sum, text);

    if (!g_ptr_array_find(texts, interned, NULL)) {
        g_ptr_array_add(texts, interned);
    }
}

static void add_texts(Profile *sum, GPtrArray *texts, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        add_text(sum, texts, more->pdata[i]);
    }
}

/* A reason's text says how often it happened, and then perhaps the first time. */
static void add_noise(Profile *sum, const Noise *from)
{
    g_autoptr(GRegex) times = g_regex_new(" (once|[0-9,]+ times)( \\(.*\\))?:", 0, 0, NULL);
    g_autofree char *reason = g_regex_replace_literal(times, from->text, -1, 0, ":", 0, NULL);
    Noise noise = {profile_intern(sum, from->kind), from->count, profile_intern(sum, from->text)};

    FOREACH_ITEM (Noise, known, sum->noise) {
        g_autofree char *other =
            known->kind == noise.kind
                ? g_regex_replace_literal(times, known->text, -1, 0, ":", 0, NULL)
                : NULL;

        if (g_strcmp0(other, reason) == 0) {
            known->count = count_sum(known->count, noise.count);

            g_autofree char *how_often =
                g_strdup_printf(" %" G_GUINT64_FORMAT " times\\2:", known->count);
            g_autofree char *text = g_regex_replace(times, known->text, -1, 0, how_often, 0, NULL);
            known->text = profile_intern(sum, text);
            return;
        }
    }
    g_array_append_val(sum->noise, noise);
}

/* A failure is the most telling ending, but a forked child's is its parent's business. */
static int ending_rank(const Profile *profile)
{
    if (profile->ending == ENDING_UNTIL) {
        return 4;
    }
    if (g_strcmp0(profile->process, "fork") == 0) {
        return 0;
    }
    if (profile_failed(profile)) {
        return 3;
    }
    return profile->ending == ENDING_EXIT ? 2 : 1;
}

static void add_verdicts(Profile *sum, const Profile *part)
{
    sum->format = MIN(sum->format, part->format);
    sum->has_addresses &= part->has_addresses;
    sum->reproducible &= part->reproducible;
    sum->has_phases |= part->has_phases;
    sum->has_guest_stacks |= part->has_guest_stacks;
    sum->translated.tbs = count_sum(sum->translated.tbs, part->translated.tbs);
    sum->translated.guest_insns =
        count_sum(sum->translated.guest_insns, part->translated.guest_insns);
    sum->translated.host_bytes = count_sum(sum->translated.host_bytes, part->translated.host_bytes);
    if (!sum->guest_debug_dir) {
        sum->guest_debug_dir = profile_intern(sum, part->guest_debug_dir);
    }
    sum->has_moved_stacks |= part->has_moved_stacks;
    sum->has_separate_tables |= part->has_separate_tables;
    sum->ops_lack = sum->ops_lack ? sum->ops_lack : profile_intern(sum, part->ops_lack);
    sum->ops_covered =
        count_sum(sum->ops_covered, part->qemu ? part->ops_covered : profile_jit_ir(part));
    sum->flushes = count_sum(sum->flushes, part->flushes);
    sum->host_code_dropped = count_sum(sum->host_code_dropped, part->host_code_dropped);
    sum->contexts_merged_at = MAX(sum->contexts_merged_at, part->contexts_merged_at);
    add_texts(sum, sum->incomplete, part->incomplete);
    add_texts(sum, sum->warnings, part->warnings);
    for (guint i = 0; i < part->noise->len; i++) {
        add_noise(sum, &g_array_index(part->noise, Noise, i));
    }
}

/* Every build of QEMU among the parts, so that a change in any of them shows. It may be empty. */
static char *list_builds(const GPtrArray *parts)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new_with_free_func(g_free);

    FOREACH (const Profile, part, parts) {
        const char *text = part->qemu ? profile_setting(part, "program") : NULL;
        g_auto(GStrv) listed = g_strsplit(text ? text : "", " and ", -1); /* a part can be a sum */
        for (char **build = listed; *build; build++) {
            if (!g_ptr_array_find_with_equal_func(builds, *build, g_str_equal, NULL)) {
                g_ptr_array_add(builds, g_strdup(*build));
            }
        }
    }
    g_ptr_array_add(builds, NULL);
    return g_strjoinv(" and ", (char **)builds->pdata);
}

static void copy_setup(Profile *sum, const Profile *part, const GPtrArray *parts)
{
    g_autofree char *builds = list_builds(parts);

    sum->qemu = profile_intern(sum, part->qemu);
    add_texts(sum, sum->layout, part->layout);
    sum->deterministic = profile_intern(sum, part->deterministic);
    FOREACH_ITEM (const Setting, from, part->setup) {
        const char *text = *builds && g_str_equal(from->key, "program") ? builds : from->text;
        Setting setting = {profile_intern(sum, from->key), profile_intern(sum, text)};
        g_array_append_val(sum->setup, setting);
    }
}

/* A sum knows a kind of cause only if each QEMU in it does. */
static void add_cause_kind(Profile *sum, const char *name, const GPtrArray *parts)
{
    CauseKind kind = {profile_intern(sum, name), NULL};

    FOREACH (const Profile, part, parts) {
        const CauseKind *known = profile_cause_kind(part, name);
        if (part->qemu && !kind.lack) {
            kind.lack = profile_intern(
                sum, known ? known->lack
                           : "not every one of the profiles was recorded with --causes=yes.");
        }
    }
    g_array_append_val(sum->cause_kinds, kind);
}

static void add_cause_kinds(Profile *sum, const GPtrArray *parts)
{
    FOREACH (const Profile, part, parts) {
        FOREACH_ITEM (const CauseKind, kind, part->cause_kinds) {
            if (part->qemu && !profile_cause_kind(sum, kind->name)) {
                add_cause_kind(sum, kind->name, parts);
            }
        }
    }
}

/* Only QEMU has Gi, so its absence elsewhere is a true zero. Any other gap makes a sum too low. */
static void warn_about_missing_events(Profile *sum, const Profile *part)
{
    for (guint i = 0; i < sum->n_events; i++) {
        if (profile_event(part, sum->events[i]) < 0 && !g_str_equal(sum->events[i], "Gi")) {
            profile_warn(sum, "%s lacks events that the others have, and adds 0 to them",
                         part->path);
            return;
        }
    }
}

Profile *profile_sum_headers(const GPtrArray *parts, GError **error)
{
    g_assert(parts->len > 0);

    const Profile *first = parts->pdata[0];
    const Profile *qemu = first;
    const Profile *ended = first;
    g_autofree char *path = parts->len == 1
                                ? g_strdup(first->path)
                                : g_strdup_printf("%s and %u more", first->path, parts->len - 1);
    g_autoptr(Profile) sum = profile_new(path);

    sum->format = PROFILE_FORMAT;
    sum->has_addresses = sum->reproducible = TRUE;
    FOREACH (const Profile, part, parts) {
        qemu = part->qemu && !qemu->qemu ? part : qemu;
        ended = ending_rank(part) > ending_rank(ended) ? part : ended;
        add_verdicts(sum, part);
    }
    sum->has_state = qemu->has_state;
    /* QEMU's events go first, which keeps Gi in its usual place. */
    for (guint i = 0; i < qemu->n_events; i++) {
        sum->events[sum->n_events++] = profile_intern(sum, qemu->events[i]);
    }
    for (guint i = 0; i < parts->len; i++) {
        if (!add_totals(sum, parts->pdata[i], error)) {
            return NULL;
        }
    }
    for (guint i = 0; i < parts->len; i++) {
        const Profile *part = parts->pdata[i];
        warn_about_missing_events(sum, part);
        sum->has_state &= part->has_state || !part->qemu;
        if (part->qemu && sum->has_guest_stacks && !part->has_guest_stacks) {
            add_text(sum, sum->warnings,
                     "only some parts of the sum have guest stacks, so a guest function's calls "
                     "and inclusive cost mix two meanings: record all with -g");
        }
    }

    sum->has_phases &= sum->format > 0;
    sum->creator = profile_intern(sum, first->creator);
    sum->command = profile_intern(sum, first->command);
    sum->process = profile_intern(sum, first->process);
    sum->ending = ended->ending;
    sum->ending_code = ended->ending_code;
    add_texts(sum, sum->descriptions, ended->descriptions);
    copy_setup(sum, qemu, parts);
    add_cause_kinds(sum, parts);
    return g_steal_pointer(&sum);
}
