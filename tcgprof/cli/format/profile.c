/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Questions about a finished profile. build.c makes and frees one. */
#include "format/profile.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "format/events.h"

#define SHOWN_ID_DIGITS 12

const char *const phase_names[PHASE_COUNT + 1] = {
    "init", "translate", "jit", "helper", "dispatch", "syscall", "other", "-",
};
const char *const part_names[PART_COUNT] = {"body", "entry", "exit", "other"};
const char *const part_titles[PART_COUNT] = {"", "(TB entry)", "(TB exit)", "(prologue and other)"};
const char *const privilege_names[PRIVILEGE_COUNT] = {"-", "kernel", "user", "both"};
const char *const ending_names[ENDING_COUNT] = {"unknown", "exit", "signal", "exec",
                                                "dump",    "lost", "until"};
const char *const role_names[ROLE_COUNT + 1] = {
    "work",      "load-state", "store-state", "spill",    "move",    "address",
    "tlb-check", "slow-path",  "call",        "tb-entry", "tb-exit", "-",
};

int profile_event(const Profile *profile, const char *name)
{
    return choice_find(name, CHOICES_N(profile->events, profile->n_events));
}

int profile_require_event(const Profile *profile, const char *name, GError **error)
{
    int event = profile_event(profile, name);
    if (event >= 0) {
        return event;
    }

    const char *option = profile->periods[0] ? NULL : event_kind(name).tool_option;
    if (option) {
        fail(error, "%s has no event '%s': record it with --tool-option=%s", profile->path, name,
             option);
        return -1;
    }
    if (g_str_equal(name, EVENT_TIME) ||
        (!profile->periods[0] &&
         g_regex_match_simple("^(cycles|CEst)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0))) {
        fail(error,
             "%s has no event '%s': `record --time` measures Time, and Cycles where the processor "
             "counts them",
             profile->path, name);
        return -1;
    }

    g_autoptr(GString) known = g_string_new(NULL);
    for (guint i = 0; i < profile->n_events; i++) {
        g_string_append_printf(known, " %s", profile->events[i]);
    }
    g_autofree char *hint = suggestion(name, CHOICES_N(profile->events, profile->n_events));
    fail(error, "%s has no event '%s', only%s%s", profile->path, name, known->str, hint);
    return -1;
}

gboolean profile_fail_for_lack(const Profile *profile, const char *what, const char *option,
                               GError **error)
{
    gboolean is_detail = !g_str_has_prefix(option, "--jit-detail");

    return fail(error,
                "%s has no %s: record it with %s`--tool-option=%s`, or give `-- COMMAND` in place "
                "of the profile",
                profile->path, what, is_detail ? "`--detail`, or only " : "", option);
}

gboolean profile_require_phases(const Profile *profile, GError **error)
{
    return profile->has_phases ||
           fail(error, "%s has no phases: only tcgprof's profiles of QEMU do", profile->path);
}

Count profile_total(const Profile *profile, const char *event)
{
    int index = profile_event(profile, event);

    return index < 0 ? 0 : profile->totals[index];
}

const char *profile_host(const Profile *profile)
{
    const char *host = profile_setting(profile, "host");

    return host ? host : "amd64";
}

const char *profile_setting(const Profile *profile, const char *key)
{
    const Setting *setup = (const Setting *)profile->setup->data;
    int index = choice_find(key, CHOICES_N(setup, profile->setup->len));

    return index < 0 ? NULL : setup[index].text;
}

const CauseKind *profile_cause_kind(const Profile *profile, const char *name)
{
    const CauseKind *kinds = (const CauseKind *)profile->cause_kinds->data;
    int index = choice_find(name, CHOICES_N(kinds, profile->cause_kinds->len));

    return index < 0 ? NULL : &kinds[index];
}

Count profile_jit_ir(const Profile *profile)
{
    Count ir = 0;

    /* Past the bound on contexts, the phase jit also holds what was merged into it. */
    FOREACH (const Function, function, profile->functions) {
        ir = count_sum(ir, function->is_jit ? function->self[0] : 0);
    }
    return ir;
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
    case ENDING_UNTIL:
        return g_strdup("was ended by --until");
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

#define CAUTION(...) g_ptr_array_add(cautions, g_strdup_printf(__VA_ARGS__))

GPtrArray *profile_cautions(const Profile *profile)
{
    GPtrArray *cautions = g_ptr_array_new_with_free_func(g_free);
    const char *options = profile_setting(profile, "options");
    g_autofree char *ending = profile_describe_ending(profile);
    g_autofree char *contexts = count_to_text(profile->contexts_merged_at);
    g_autofree char *dropped = count_to_text(profile->host_code_dropped);

    if (profile_failed(profile)) {
        CAUTION("in %s, the program %s", profile->path, ending);
    }
    if (profile->ending == ENDING_EXEC) {
        CAUTION("%s is only part of a run: the program %s", profile->path, ending);
    }
    FOREACH (const char, text, profile->incomplete) {
        CAUTION("%s is incomplete: %s", profile->path, text);
    }
    if (profile->totals[0] == 0 && options && strstr(options, "-atstart=no") &&
        !profile_is_partial(profile)) {
        CAUTION("in %s, counting was never switched on%s", profile->path,
                strstr(options, "--toggle-collect")
                    ? ": a pattern must match the whole name of a function that runs, and a "
                      "guest's is jit:NAME"
                    : "");
    }
    if (profile->contexts_merged_at) {
        CAUTION("%s had more than %s call stacks, and later ones are merged into their "
                "callers%s; raise -t --max-contexts=N",
                profile->path, contexts,
                profile->selection ? ", so a selection counts their costs as their callers'"
                                   : ". Functions and pairs of caller and callee stay exact, but "
                                     "longer paths do not");
    }
    if (profile->host_code_dropped) {
        CAUTION("%s lacks the host code of %s translations, which came after the tool's bound of "
                "16 MiB; the counts are whole",
                profile->path, dropped);
    }
    FOREACH (const char, text, profile->warnings) {
        CAUTION("%s", text);
    }
    return cautions;
}

gboolean context_is_recursive(const Context *context)
{
    const Context *above = context->parent;

    while (above && above->function != context->function) {
        above = above->parent;
    }
    return above != NULL;
}

const char *labels_find(const Label *labels, const char *kind)
{
    while (labels && strcmp(labels->kind, kind) != 0) {
        labels = labels->next;
    }
    return labels ? labels->text : NULL;
}

char *process_describe_ending(const Process *process)
{
    const char *name = ending_names[process->ending];

    switch (process->ending) {
    case ENDING_EXIT:
        return g_strdup_printf("%s %u", name, process->ending_code);
    case ENDING_SIGNAL:
        return g_strdup_printf("%s %u (%s)", name, process->ending_code,
                               strsignal((int)process->ending_code));
    case ENDING_LOST:
        return g_strdup_printf("%s: %s", name, process->why_lost);
    default:
        return g_strdup(process->ending == ENDING_DUMP ? "still running" : name);
    }
}

const char *function_home(const Function *function)
{
    return strcmp(function->file, NAME_UNKNOWN) == 0 ? function->object : function->file;
}

void op_counts_add(OpCounts *sum, const OpCounts *counts)
{
    sum->executions = count_sum(sum->executions, counts->executions);
    costs_add(sum->ir, counts->ir, ROLE_COUNT);
}

void op_counts_add_code(OpCounts *sum, Role role, Count executions, Count ir)
{
    sum->executions = count_sum(sum->executions, executions);
    if (role != ROLE_NONE) {
        sum->ir[role] = count_sum(sum->ir[role], ir);
    }
}

const char *op_counts_main_role(const OpCounts *counts)
{
    Role costliest = 0;

    for (Role role = 1; role < ROLE_COUNT; role++) {
        costliest = counts->ir[role] > counts->ir[costliest] ? role : costliest;
    }
    return counts->ir[costliest] ? role_names[costliest] : NULL;
}
