/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping by what the guest was doing. Records about the guest count Ir and Gi only. */
#include "query/group.h"

#include <inttypes.h>
#include <string.h>

#include "code/guest-source.h"
#include "names/names.h"
#include "base/error.h"
#include "base/text.h"
#include "base/tuple-table.h"
#include "code/guest-text.h"
#include "code/listing.h"

static gboolean require_qemu(const Profile *profile, GError **error)
{
    return profile->qemu ||
           fail(error, "%s has no guest code: only tcgprof's profiles of QEMU do", profile->path);
}

static void add_count(const Grouping *grouping, Count *costs, const char *event, Count count)
{
    int index = profile_event(grouping->profile, event);

    if (index >= 0) {
        costs[index] = count_sum(costs[index], count);
    }
}

/* Nothing calls a line or a privilege, so what is counted there is guest instructions. */
static void count_guest_insns(const Grouping *grouping, Group *group)
{
    int gi = profile_event(grouping->profile, "Gi");

    group->calls = gi < 0 ? 0 : group->self[gi];
}

static void add_guest_function(Grouping *grouping, Group *group, const Function *function)
{
    guint n_events = grouping->profile->n_events;

    group_add_self(grouping, group, function->self, function->self);
    FOREACH (const Call, call, function->callees) {
        if (call->callee->is_helper) {
            costs_add(group->cost, call->inclusive, n_events);
            costs_add(group->inclusive, call->inclusive, n_events);
        }
    }
    add_count(grouping, group->cost, "Ir", function->translation_ir);
    group->translated_tbs = count_sum(group->translated_tbs, function->translated_tbs);
    group->translation_ir = count_sum(group->translation_ir, function->translation_ir);
}

gboolean group_by_guest(Grouping *grouping, GError **error)
{
    if (!require_qemu(grouping->profile, error)) {
        return FALSE;
    }
    FOREACH (const Function, function, grouping->profile->functions) {
        if (function->is_jit) {
            Group *group = grouping->by == BY_GUEST
                               ? grouping_add_function(grouping, function, NULL)
                               : grouping_add_file(grouping, function->file);
            add_guest_function(grouping, group, function);
            group->calls = count_sum(group->calls, function->calls);
        }
    }
    return TRUE;
}

gboolean group_by_privilege(Grouping *grouping, GError **error)
{
    static const char *const titles[PRIVILEGE_COUNT] = {"(not known)", "kernel", "user",
                                                        "(ran as both)"};
    const Profile *profile = grouping->profile;
    gboolean is_recorded = FALSE;

    FOREACH (const Function, function, profile->functions) {
        const char *title = g_str_equal(function->name, NAME_JIT_PREFIX "(prologue)")
                                ? "(prologue)"
                                : titles[function->privilege];
        if (function->is_jit) {
            Group *group = grouping_add(grouping, title, title, "");
            add_guest_function(grouping, group, function);
            count_guest_insns(grouping, group);
            is_recorded |= function->privilege != PRIVILEGE_UNKNOWN;
        }
    }
    return is_recorded || (!profile_jit_ir(profile) && g_strcmp0(profile->qemu, "system") == 0) ||
           fail(error,
                "%s does not tell kernel from user code: this tcgprof records that for QEMU's "
                "system mode, on x86 and aarch64",
                profile->path);
}

static gboolean require_instructions(const Profile *profile, GError **error)
{
    return require_qemu(profile, error) &&
           (profile->has_addresses || profile_fail_for_lack(profile, "costs per guest instruction",
                                                            "--dump-instr=yes", error));
}

/* objdump gives what it does not know as data, such as ".4byte" or ".inst", or as "(bad)". */
static void drop_unknown(const char **texts, guint n_texts, GPtrArray *warnings)
{
    guint n_unknown = 0;

    for (guint i = 0; i < n_texts; i++) {
        if (texts[i] && (texts[i][0] == '.' || strstr(texts[i], "(bad)"))) {
            texts[i] = NULL;
            n_unknown++;
        }
    }
    if (n_unknown) {
        g_ptr_array_add(
            warnings,
            g_strdup_printf(
                "objdump does not know %u of the guest's instructions, which are shown by address: "
                "set OBJDUMP to a later one, or on RISC-V name their extension in -march",
                n_unknown));
    }
}

static char *opcode_name(const GuestInsn *insn, const char *text)
{
    if (insn->part != PART_BODY) {
        return g_strdup(part_titles[insn->part]);
    }
    if (text) {
        return instruction_mnemonic(text);
    }
    if (*insn->file != '/') {
        return g_strdup_printf("0x%" PRIx64, insn->address);
    }
    return g_strdup_printf("%s+0x%" PRIx64, text_basename(insn->file), insn->address);
}

/* Any opcode calls the look-up helper when it happens to end a TB, and that is not its helper. */
static gboolean owes_much_to_helpers(const Group *group)
{
    return group->cost[0] - group->self[0] >= group->cost[0] / 10;
}

static Count *sum_of(GHashTable *sums, const Group *group, const Function *helper)
{
    Count *sum = g_hash_table_lookup(sums, TUPLE(group, helper, 0));

    if (!sum) {
        sum = g_new0(Count, 1);
        tuple_table_insert(sums, TUPLE(group, helper, 0), sum);
    }
    return sum;
}

static void add_helper(GHashTable *sums, Group *group, const Site *site)
{
    Count *sum = sum_of(sums, group, site->callee);
    Count *most = sum_of(sums, group, NULL);

    *sum = count_sum(*sum, site->costs[0]);
    if (*sum > *most) {
        *most = *sum;
        group->where = site->callee->name;
    }
}

/* `callers` has the opcode of each function and address that called anything. */
static void name_helpers(Grouping *grouping, GHashTable *callers)
{
    const GPtrArray *functions = grouping->profile->functions;
    g_autoptr(GHashTable) sums = tuple_table_new(g_free); /* group, helper or NULL for the most */

    FOREACH (const Function, function, functions) {
        for (guint j = 0; function->is_jit && j < function->files->len; j++) {
            const GArray *sites = ((const FunctionFile *)function->files->pdata[j])->sites;
            FOREACH_ITEM (const Site, site, sites) {
                if (!site->callee || !site->callee->is_helper) {
                    continue;
                }
                Group *group = g_hash_table_lookup(callers, TUPLE(function, site->address, 0));
                if (group && owes_much_to_helpers(group)) {
                    add_helper(sums, group, site);
                }
            }
        }
    }
}

gboolean group_by_opcode(Grouping *grouping, GError **error)
{
    const GArray *insns = grouping->profile->guest_insns;

    if (!require_instructions(grouping->profile, error)) {
        return FALSE;
    }
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();
    FOREACH_ITEM (GuestInsn, insn, insns) {
        if (insn->part == PART_BODY) {
            g_ptr_array_add(bodies, insn);
        }
    }
    g_autofree const char **texts =
        guest_texts(grouping->profile, bodies, FALSE, grouping->strings, grouping->warnings);
    drop_unknown(texts, bodies->len, grouping->warnings);
    const char **next_text = texts;
    g_autoptr(GHashTable) callers = tuple_table_new(NULL);
    FOREACH_ITEM (const GuestInsn, insn, insns) {
        g_autofree char *name = opcode_name(insn, insn->part == PART_BODY ? *next_text++ : NULL);
        Group *group = grouping_add(grouping, name, name, "");
        Count with_helpers = count_sum(insn->ir, insn->helper_ir);

        group->calls = count_sum(group->calls, insn->executions);
        if (insn->ops) {
            op_counts_add(&group->ops, insn->ops);
        }
        add_count(grouping, group->self, "Ir", insn->ir);
        add_count(grouping, group->cost, "Ir", with_helpers);
        add_count(grouping, group->inclusive, "Ir", with_helpers);
        add_count(grouping, group->cost, "Gi", insn->executions);
        group_add_share(grouping, group, insn->function, with_helpers, insn->executions);
        if (insn->helper_ir > 0) {
            tuple_table_insert(callers, TUPLE(insn->function, insn->address, 0), group);
        }
    }
    name_helpers(grouping, callers);
    return TRUE;
}

/* `lines` is NULL if the site's file has none. */
typedef Group *SiteRule(Grouping *grouping, const Function *function, const Lines *lines,
                        guint64 address);

static Group *line_group(Grouping *grouping, const Function *function, const Lines *lines,
                         guint64 address)
{
    guint64 line;
    const char *file = lines ? lines_at(lines, address, &line) : NULL;

    if (!file) {
        g_autofree char *name = g_strconcat(function->name, " (no line)", NULL);
        return grouping_add(grouping, name, name, function->file);
    }
    g_autofree char *tidy = text_tidy_path(file);
    g_autofree char *name = g_strdup_printf("%s:%" PRIu64, tidy, line);
    return grouping_add(grouping, grouping->flags & GROUP_PORTABLE ? text_basename(name) : name,
                        name, tidy);
}

/* By name alone, so that the inlined copies of a function join the one that is called. */
static Group *inline_group(Grouping *grouping, const Function *function, const Lines *lines,
                           guint64 address)
{
    const Scope *scope = lines ? lines_scope(lines, address, TRUE) : NULL;
    gboolean is_inlined = scope && scope->is_inlined;
    g_autofree char *inner = is_inlined ? text_printable(scope->name) : NULL;
    g_autofree char *name =
        is_inlined ? g_strconcat(NAME_JIT_PREFIX, inner, NULL) : portable_name(function->name);
    const char *how = is_inlined ? "inlined" : "";
    Group *group = grouping_add(grouping, name, name, how);

    group->where = g_str_equal(group->where, how) ? how : "partly inlined";
    return group;
}

static void add_site(Grouping *grouping, Group *group, const Site *site)
{
    if (site->callee) {
        costs_add(group->cost, site->costs, grouping->profile->n_events);
        costs_add(group->inclusive, site->costs, grouping->profile->n_events);
    } else {
        group_add_self(grouping, group, site->costs, site->costs);
        count_guest_insns(grouping, group);
    }
}

static gboolean group_sites(Grouping *grouping, SiteRule *rule, GError **error)
{
    const Profile *profile = grouping->profile;

    if (!require_instructions(profile, error)) {
        return FALSE;
    }
    int gi = profile_event(profile, "Gi");
    g_autoptr(GHashTable) files = guest_source_open(profile, grouping->warnings);
    FOREACH (const Function, function, profile->functions) {
        for (guint i = 0; function->is_jit && i < function->files->len; i++) {
            const FunctionFile *portion = function->files->pdata[i];
            const Lines *lines = g_hash_table_lookup(files, portion->file);
            Group *group = NULL;

            FOREACH_ITEM (const Site, site, portion->sites) {
                if (site->callee && !site->callee->is_helper) {
                    continue;
                }
                group = group && !lines ? group : rule(grouping, function, lines, site->address);
                add_site(grouping, group, site);
                group_add_share(grouping, group, function, site->costs[0],
                                site->callee || gi < 0 ? 0 : site->costs[gi]);
            }
        }
    }
    return TRUE;
}

gboolean group_by_guest_line(Grouping *grouping, GError **error)
{
    return group_sites(grouping, line_group, error);
}

gboolean group_by_guest_inline(Grouping *grouping, GError **error)
{
    return group_sites(grouping, inline_group, error);
}

gboolean group_by_tb(Grouping *grouping, GError **error)
{
    const GPtrArray *tbs = grouping->profile->tbs;

    if (!require_instructions(grouping->profile, error)) {
        return FALSE;
    }
    FOREACH (const Tb, tb, tbs) {
        const char *function = tb->function->name;
        g_autofree char *name = strstr(function, "@0x") || g_str_has_prefix(function, "jit:0x")
                                    ? g_strdup(function)
                                    : g_strdup_printf("%s@0x%" PRIx64, function, tb->address);
        g_autofree char *key = grouping->flags & GROUP_PORTABLE
                                   ? g_strdup(name)
                                   : g_strdup_printf("%s\t%u", name, tb->index);
        Group *group = grouping_add(grouping, key, name, tb->file);

        group->tb = tb;
        group->function = tb->function;
        group->calls = count_sum(group->calls, tb->executions);
        add_count(grouping, group->cost, "Ir", tb->ir);
        add_count(grouping, group->self, "Ir", tb->ir);
        add_count(grouping, group->inclusive, "Ir", tb->ir);
    }
    return TRUE;
}
