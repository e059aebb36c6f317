/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The keys that say what the guest was doing. */
#include "query/group.h"

#include <inttypes.h>
#include <string.h>

#include "code/guest-source.h"
#include "names/names.h"
#include "base/error.h"
#include "base/text.h"
#include "code/guest-text.h"
#include "code/listing.h"

static gboolean require_guest(Grouping *grouping, GError **error)
{
    return grouping_require_qemu(grouping, "guest code", error);
}

static void note_translation(Grouping *grouping G_GNUC_UNUSED, Group *group, const Row *row)
{
    if (row->cost && row->at.phase == PHASE_TRANSLATE) {
        group->translation_ir = count_sum(group->translation_ir, row->cost[0]);
        group->translated_tbs =
            count_sum(group->translated_tbs, row->counted & COUNTS_TRANSLATIONS ? row->calls : 0);
    }
}

static Group *find_other_code(Grouping *grouping, const Row *row)
{
    return row->at.in_guest ? grouping_add_name(grouping, NAME_OTHER_GUEST_CODE) : NULL;
}

static Group *find_guest(Grouping *grouping, const Row *row)
{
    return row->at.guest ? grouping_add_function(grouping, row->at.guest, NULL)
                         : find_other_code(grouping, row);
}

const KeyRules guest_rules = {
    .find = find_guest, .prepare = require_guest, .note = note_translation};

static Group *find_guest_object(Grouping *grouping, const Row *row)
{
    return row->at.guest ? grouping_add_file(grouping, row->at.guest->file)
                         : find_other_code(grouping, row);
}

const KeyRules guest_object_rules = {
    .find = find_guest_object, .prepare = require_guest, .note = note_translation};

static Group *find_privilege(Grouping *grouping, const Row *row)
{
    static const char *const titles[PRIVILEGE_COUNT] = {"(not known)", "kernel", "user",
                                                        "(ran as both)"};
    const Function *guest = row->at.guest;

    if (guest && g_str_equal(guest->name, NAME_JIT_PREFIX "(prologue)")) {
        return grouping_add_name(grouping, "(prologue)");
    }
    if (row->at.in_guest) {
        return grouping_add_name(grouping, titles[row->at.privilege]);
    }
    return guest ? grouping_add_name(grouping, titles[guest->privilege]) : NULL;
}

static gboolean require_privileges(Grouping *grouping, GError **error)
{
    const Profile *profile = grouping->profile;

    FOREACH (const Function, function, profile->functions) {
        if (function->privilege != PRIVILEGE_UNKNOWN) {
            return TRUE;
        }
    }
    return (!profile_jit_ir(profile) && g_strcmp0(profile->qemu, "system") == 0) ||
           fail(error,
                "%s does not tell kernel from user code: this tcgprof records that for QEMU's "
                "system mode, on x86, aarch64 and RISC-V",
                profile->path);
}

const KeyRules privilege_rules = {
    .find = find_privilege, .prepare = require_privileges, .note = note_translation};

static gboolean require_instructions(Grouping *grouping, GError **error)
{
    return require_guest(grouping, error) &&
           (grouping->profile->has_addresses ||
            profile_fail_for_lack(grouping->profile, "costs per guest instruction",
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

/* The state is the group of each guest instruction. */
static gboolean read_opcodes(Grouping *grouping, GError **error)
{
    const GArray *insns = grouping->profile->guest_insns;
    g_autoptr(GPtrArray) bodies = g_ptr_array_new();

    if (!require_instructions(grouping, error)) {
        return FALSE;
    }
    FOREACH_ITEM (GuestInsn, insn, insns) {
        if (insn->part == PART_BODY) {
            g_ptr_array_add(bodies, insn);
        }
    }
    g_autofree const char **texts =
        guest_texts(grouping->profile, bodies, FALSE, grouping->strings, grouping->warnings);
    const char **next_text = texts;
    Group **groups = grouping->state =
        arena_alloc(&grouping->arena, (insns->len + 1) * sizeof(Group *));

    drop_unknown(texts, bodies->len, grouping->warnings);
    FOREACH_ITEM (const GuestInsn, insn, insns) {
        g_autofree char *name = opcode_name(insn, insn->part == PART_BODY ? *next_text++ : NULL);
        *++groups = grouping_add_name(grouping, name);
    }
    return TRUE;
}

static Group *find_opcode(Grouping *grouping, const Row *row)
{
    return ((Group **)grouping->state)[row->at.insn];
}

static void note_opcode(Grouping *grouping, Group *group, const Row *row)
{
    const GuestInsn *insn =
        &g_array_index(grouping->profile->guest_insns, GuestInsn, row->at.insn - 1);

    if (row->at.helper && row->cost) {
        group_add_to_main(grouping, group, row->at.helper->name, row->cost[0]);
    } else if (row->counted == COUNTS_OPS && row->cost) {
        op_counts_add_code(&group->ops, row->at.role, row->calls, row->cost[0]);
    } else if (row->self && insn->ops) {
        op_counts_add(&group->ops, insn->ops);
    }
}

/* Any opcode calls the look-up helper when it happens to end a TB, and that is not its helper. */
static void drop_minor_helpers(Grouping *grouping)
{
    FOREACH (Group, group, grouping->groups) {
        group->where = group->cost[0] - group->self[0] >= group->cost[0] / 10 ? group->where : "";
    }
}

const KeyRules opcode_rules = {.find = find_opcode,
                               .prepare = read_opcodes,
                               .note = note_opcode,
                               .finish = drop_minor_helpers};

/* The state has the Lines of each guest file that has any. */
static gboolean open_sources(Grouping *grouping, GError **error)
{
    if (!require_instructions(grouping, error)) {
        return FALSE;
    }
    grouping->state = guest_source_open(grouping->profile, grouping->warnings);
    grouping->free_state = (GDestroyNotify)g_hash_table_unref;
    return TRUE;
}

static Group *find_guest_line(Grouping *grouping, const Row *row)
{
    if (!row->file) {
        return NULL;
    }
    const Function *function = row->at.guest;
    const Lines *lines = g_hash_table_lookup(grouping->state, row->file);
    guint64 line;
    const char *file = lines ? lines_at(lines, row->address, &line) : NULL;

    if (!file) {
        g_autofree char *name = g_strconcat(function->name, " (no line)", NULL);
        return grouping_add(grouping, name, name, function->file);
    }
    g_autofree char *tidy = text_tidy_path(file);
    g_autofree char *name = g_strdup_printf("%s:%" PRIu64, tidy, line);
    return grouping_add(grouping, grouping->flags & GROUP_PORTABLE ? text_basename(name) : name,
                        name, tidy);
}

const KeyRules guest_line_rules = {.find = find_guest_line, .prepare = open_sources};

/* By name alone, so that the inlined copies of a function join the one that is called. */
static Group *find_guest_innermost(Grouping *grouping, const Row *row)
{
    if (!row->file) {
        return NULL;
    }
    const Function *function = row->at.guest;
    const Lines *lines = g_hash_table_lookup(grouping->state, row->file);
    const Scope *scope = lines ? lines_scope(lines, row->address, TRUE) : NULL;
    gboolean is_inlined = scope && scope->is_inlined;
    g_autofree char *inner = is_inlined ? text_printable(scope->name) : NULL;
    g_autofree char *name =
        is_inlined ? g_strconcat(NAME_JIT_PREFIX, inner, NULL) : portable_name(function->name);
    const char *how = is_inlined ? "inlined" : "";
    Group *group = grouping_add(grouping, name, name, how);

    group->where = g_str_equal(group->where, how) ? how : "partly inlined";
    return group;
}

const KeyRules guest_inline_rules = {.find = find_guest_innermost, .prepare = open_sources};

static Group *find_tb(Grouping *grouping, const Row *row)
{
    const Tb *tb = row->tb;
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
    return group;
}

const KeyRules tb_rules = {.find = find_tb, .prepare = require_instructions};
