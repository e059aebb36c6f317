/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Grouping by what the guest was doing. Records about the guest count Ir and Gi only. */
#include "analysis/group.h"

#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "base/tuple-table.h"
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

gboolean group_by_guest(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;

    if (!require_qemu(profile, error)) {
        return FALSE;
    }
    FOREACH (const Function, function, profile->functions) {
        if (!function->is_jit) {
            continue;
        }
        Group *group = grouping->by == BY_GUEST ? grouping_add_function(grouping, function, NULL)
                                                : grouping_add_file(grouping, function->file);
        group_add_self(grouping, group, function->self, function->self);
        FOREACH (const Call, call, function->callees) {
            if (!call->callee->is_jit) {
                costs_add(group->cost, call->inclusive, profile->n_events);
                costs_add(group->inclusive, call->inclusive, profile->n_events);
            }
        }
        add_count(grouping, group->cost, "Ir", function->translation_ir);
        group->calls = count_sum(group->calls, function->calls);
        group->translated_tbs = count_sum(group->translated_tbs, function->translated_tbs);
        group->translation_ir = count_sum(group->translation_ir, function->translation_ir);
    }
    return TRUE;
}

static gboolean require_instructions(const Profile *profile, GError **error)
{
    return require_qemu(profile, error) &&
           (profile->has_addresses || profile_fail_for_lack(profile, "costs per guest instruction",
                                                            "--dump-instr=yes", error));
}

static void fill_listing(Grouping *grouping, const char *file, Listing *listing)
{
    g_autoptr(GError) error = NULL;

    if (strcmp(file, NAME_UNKNOWN) == 0) {
        g_ptr_array_add(
            grouping->warnings,
            g_strconcat("some guest code is in no known file, and is shown by address",
                        g_str_equal(grouping->profile->qemu, "system")
                            ? "; name its ELF image with --tool-option=--guest-image=FILE"
                            : "",
                        NULL));
        return;
    }
    g_autoptr(Image) image = image_open_guest(grouping->profile, file, &error);
    if (!image || !listing_fill(listing, image, FALSE, &error)) {
        g_ptr_array_add(grouping->warnings,
                        g_strdup_printf("%s; its code is shown by address", error->message));
    }
}

/* The guest's file -> Listing. */
static GHashTable *disassemble_guest(Grouping *grouping)
{
    const GArray *insns = grouping->profile->guest_insns;
    GHashTable *listings = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)listing_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new();

    FOREACH_ITEM (const GuestInsn, insn, insns) {
        if (insn->part != PART_BODY) {
            continue;
        }
        if (!g_hash_table_contains(listings, insn->file)) {
            g_hash_table_insert(listings, (gpointer)insn->file, listing_new());
            g_ptr_array_add(files, (gpointer)insn->file);
        }
        listing_want(g_hash_table_lookup(listings, insn->file), insn->address, insn->is_thumb);
    }
    for (guint i = 0; i < files->len; i++) {
        fill_listing(grouping, files->pdata[i], g_hash_table_lookup(listings, files->pdata[i]));
    }
    return listings;
}

static char *opcode_name(GHashTable *listings, const GuestInsn *insn)
{
    if (insn->part != PART_BODY) {
        return g_strdup(part_titles[insn->part]);
    }
    const char *text =
        listing_text(g_hash_table_lookup(listings, insn->file), insn->address, insn->is_thumb);
    if (text) {
        return instruction_mnemonic(text);
    }
    if (strcmp(insn->file, NAME_UNKNOWN) == 0) {
        return g_strdup_printf("0x%" PRIx64, insn->address);
    }
    return g_strdup_printf("%s+0x%" PRIx64, text_basename(insn->file), insn->address);
}

/* Finds, for each opcode, the function that has the most of its cost. */
typedef struct Contest {
    GHashTable *sums;    /* group, function -> Count */
    GHashTable *leaders; /* Group -> the largest of its sums */
} Contest;

static Contest contest_new(void)
{
    return (Contest){tuple_table_new(g_free), g_hash_table_new(NULL, NULL)};
}

static void contest_clear(Contest *contest)
{
    g_hash_table_unref(contest->sums);
    g_hash_table_unref(contest->leaders);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contest, contest_clear)

/* Whether `function` leads after this. */
static gboolean contest_add(Contest *contest, Group *group, const Function *function, Count cost)
{
    const Tuple *key = TUPLE(group, function, 0);
    Count *sum = g_hash_table_lookup(contest->sums, key);
    const Count *leader = g_hash_table_lookup(contest->leaders, group);

    if (!sum) {
        sum = g_new0(Count, 1);
        tuple_table_insert(contest->sums, key, sum);
    }
    *sum = count_sum(*sum, cost);
    if (leader && leader != sum && *leader >= *sum) {
        return FALSE;
    }
    g_hash_table_insert(contest->leaders, group, sum);
    return TRUE;
}

/* Any opcode calls the look-up helper when it happens to end a TB, and that is not its helper. */
static gboolean owes_much_to_helpers(const Group *group)
{
    return group->cost[0] - group->self[0] >= group->cost[0] / 10;
}

/* `callers` has the opcode of each function and address that called anything. */
static void name_helpers(Grouping *grouping, GHashTable *callers)
{
    const GPtrArray *functions = grouping->profile->functions;
    g_auto(Contest) helpers = contest_new();

    FOREACH (const Function, function, functions) {
        for (guint j = 0; function->is_jit && j < function->files->len; j++) {
            const GArray *sites = ((const FunctionFile *)function->files->pdata[j])->sites;
            FOREACH_ITEM (const Site, site, sites) {
                if (!site->callee || site->callee->is_jit) {
                    continue;
                }
                Group *group = g_hash_table_lookup(callers, TUPLE(function, site->address, 0));
                if (group && owes_much_to_helpers(group) &&
                    contest_add(&helpers, group, site->callee, site->costs[0])) {
                    group->where = site->callee->name;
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
    g_autoptr(GHashTable) listings = disassemble_guest(grouping);
    g_autoptr(GHashTable) callers = tuple_table_new(NULL);
    g_auto(Contest) users = contest_new();
    FOREACH_ITEM (const GuestInsn, insn, insns) {
        g_autofree char *name = opcode_name(listings, insn);
        Group *group = grouping_add(grouping, name, name, "");
        Count with_helpers = count_sum(insn->ir, insn->helper_ir);

        group->calls = count_sum(group->calls, insn->executions);
        add_count(grouping, group->self, "Ir", insn->ir);
        add_count(grouping, group->cost, "Ir", with_helpers);
        add_count(grouping, group->inclusive, "Ir", with_helpers);
        add_count(grouping, group->cost, "Gi", insn->executions);
        if (contest_add(&users, group, insn->function, with_helpers)) {
            group->function = insn->function;
        }
        if (insn->helper_ir > 0) {
            tuple_table_insert(callers, TUPLE(insn->function, insn->address, 0), group);
        }
    }
    name_helpers(grouping, callers);
    return TRUE;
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
