/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/sum.h"

#include "base/tuple-table.h"
#include "format/op-records.h"

static void add_site(Adder *adder, FunctionFile *portion, const Site *from)
{
    Site site = {
        .address = adder->sum->has_addresses ? from->address : 0,
        .line = from->line,
        .callee = same_function(adder, from->callee),
    };
    guint64 callee_and_line =
        (guint64)(site.callee ? site.callee->index + 1 : 0) << 32 | (guint32)site.line;
    const Tuple *key = TUPLE(portion, site.address, callee_and_line);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(adder->sites, key));
    if (number == 0) {
        site.costs = profile_new_costs(adder->sum, NULL);
        number = g_array_append_val(portion->sites, site)->len;
        tuple_table_insert(adder->sites, key, GUINT_TO_POINTER(number));
    }
    Site *to = &g_array_index(portion->sites, Site, number - 1);
    to->calls = count_sum(to->calls, from->calls);
    add_costs(adder, to->costs, from->costs);
}

static void add_function(Adder *adder, const Function *from)
{
    Function *to = same_function(adder, from);

    to->is_helper |= from->is_helper;
    to->privilege |= from->privilege;
    if (from->callers->len > 0) {
        to->entry_address = from->entry_address;
        to->entry_line = from->entry_line;
    }
    to->translated_tbs = count_sum(to->translated_tbs, from->translated_tbs);
    to->translation_ir = count_sum(to->translation_ir, from->translation_ir);
    FOREACH (const FunctionFile, portion, from->files) {
        FunctionFile *sum = profile_function_file(adder->sum, to, intern(adder, portion->file));
        add_costs(adder, sum->self, portion->self);
        add_costs(adder, sum->called, portion->called);
        for (guint j = 0; j < portion->sites->len; j++) {
            add_site(adder, sum, &g_array_index(portion->sites, Site, j));
        }
        FOREACH_ITEM (const Jump, jump, portion->jumps) {
            Jump copy = *jump;
            copy.target_file = intern(adder, jump->target_file);
            g_array_append_val(sum->jumps, copy);
        }
    }
    FOREACH (const Call, call, from->callees) {
        Call *sum = profile_call(adder->sum, to, same_function(adder, call->callee));
        sum->count = count_sum(sum->count, call->count);
        add_costs(adder, sum->inclusive, call->inclusive);
    }
}

static void add_contexts(Adder *adder, GPtrArray *tree, const GPtrArray *contexts)
{
    g_autofree Context **same = g_new(Context *, contexts->len);

    for (guint i = 0; i < contexts->len; i++) {
        const Context *from = contexts->pdata[i];
        Context *parent = from->parent ? same[from->parent->index] : NULL;
        Function *function = same_function(adder, from->function);
        Phase phase =
            from->phase == PHASE_NONE && adder->sum->has_phases ? PHASE_OTHER : from->phase;
        const Tuple *key = TUPLE(parent ? (gpointer)parent : tree, function, phase);

        same[i] = g_hash_table_lookup(adder->contexts, key);
        if (!same[i]) {
            same[i] = profile_add_context(adder->sum, tree, parent, function, phase);
            tuple_table_insert(adder->contexts, key, same[i]);
        }
        same[i]->calls = count_sum(same[i]->calls, from->calls);
        add_costs(adder, same[i]->self, from->self);
    }
}

/* A process that is not QEMU, such as the shell that started it, is all `other`. */
static void add_phases(const Adder *adder)
{
    if (!adder->part->has_phases) {
        add_costs(adder, adder->sum->phases[PHASE_OTHER], adder->part->totals);
        return;
    }
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        add_costs(adder, adder->sum->phases[phase], adder->part->phases[phase]);
    }
}

static Tb *add_tb(Adder *adder, const Tb *from)
{
    Function *function = same_function(adder, from->function);
    const Tuple *key = TUPLE(function, from->address, from->guest_bytes);
    Tb *to = g_hash_table_lookup(adder->tbs, key);

    if (!to) {
        to = profile_add_tb(adder->sum, from);
        to->function = function;
        to->file = intern(adder, from->file);
        tuple_table_insert(adder->tbs, key, to);
        return to;
    }
    to->translations = count_sum(to->translations, from->translations);
    to->executions = count_sum(to->executions, from->executions);
    to->chained = count_sum(to->chained, from->chained);
    to->lookup = count_sum(to->lookup, from->lookup);
    to->main_loop = count_sum(to->main_loop, from->main_loop);
    to->ir = count_sum(to->ir, from->ir);
    return to;
}

static void add_tbs(Adder *adder)
{
    const Profile *part = adder->part;
    g_autofree Tb **same = g_new(Tb *, part->tbs->len);

    for (guint i = 0; i < part->tbs->len; i++) {
        same[i] = add_tb(adder, part->tbs->pdata[i]);
    }
    FOREACH (const HostCode, from, part->host_code) {
        HostCode *to = profile_add_host_code(adder->sum, same[from->tb->index], from->host_address);
        g_byte_array_append(to->bytes, from->bytes->data, from->bytes->len);
        g_array_append_vals(to->rows, from->rows->data, from->rows->len);
        copy_host_ops(adder, to, from);
        for (guint j = 0; j < from->insns->len; j++) {
            HostInsn insn = g_array_index(from->insns, HostInsn, j);
            insn.callee = same_function(adder, insn.callee);
            g_array_append_val(to->insns, insn);
        }
    }
}

/* The lists in which an item may repeat. */
static void append_items(const Adder *adder)
{
    const Profile *part = adder->part;
    Profile *sum = adder->sum;

    FOREACH_ITEM (const Inlined, from, part->inlined) {
        Inlined to = {same_function(adder, from->function), intern(adder, from->name),
                      profile_new_costs(sum, NULL)};
        add_costs(adder, to.self, from->self);
        g_array_append_val(sum->inlined, to);
    }
    FOREACH_ITEM (const CauseCell, from, part->causes) {
        CauseCell to = {intern(adder, from->kind), intern(adder, from->label),
                        same_function(adder, from->function), from->calls, from->ir};
        g_array_append_val(sum->causes, to);
    }
    for (guint i = 0; i < part->guest_files->len; i++) {
        GuestFile file = g_array_index(part->guest_files, GuestFile, i);
        file.path = intern(adder, file.path);
        g_array_append_val(sum->guest_files, file);
    }
    for (guint i = 0; i < part->guest_insns->len; i++) {
        GuestInsn insn = g_array_index(part->guest_insns, GuestInsn, i);
        insn.function = same_function(adder, insn.function);
        insn.file = intern(adder, insn.file);
        insn.bytes = intern(adder, insn.bytes);
        insn.ops = copy_guest_ops(adder, insn.ops);
        g_array_append_val(sum->guest_insns, insn);
    }
}

static void add_part(Adder *adder, const Profile *part)
{
    g_autofree Function **functions = g_new(Function *, part->functions->len);

    adder->part = part;
    adder->functions = functions;
    for (guint i = 0; i < part->n_events; i++) {
        adder->events[i] = profile_event(adder->sum, part->events[i]);
    }
    for (guint i = 0; i < part->functions->len; i++) {
        const Function *from = part->functions->pdata[i];
        functions[i] = profile_function(adder->sum, intern(adder, from->object),
                                        intern(adder, from->file), intern(adder, from->name));
    }
    for (guint i = 0; i < part->functions->len; i++) {
        add_function(adder, part->functions->pdata[i]);
    }
    if (adder->sum->format > 0) {
        add_contexts(adder, adder->sum->contexts, part->contexts);
        add_contexts(adder, adder->sum->translator, part->translator);
    }
    if (adder->sum->has_phases) {
        add_phases(adder);
    }
    add_tbs(adder);
    append_items(adder);
    add_op_totals(adder);
    adder->functions = NULL;
}

Profile *profile_sum(const GPtrArray *parts, GError **error)
{
    g_autoptr(Profile) sum = profile_sum_headers(parts, error);
    if (!sum) {
        return NULL;
    }

    g_autoptr(GHashTable) sites = tuple_table_new(NULL);
    g_autoptr(GHashTable) contexts = tuple_table_new(NULL);
    g_autoptr(GHashTable) tbs = tuple_table_new(NULL);
    Adder adder = {
        .sum = sum,
        .sites = sites,
        .contexts = contexts,
        .tbs = tbs,
    };
    for (guint i = 0; i < parts->len; i++) {
        add_part(&adder, parts->pdata[i]);
    }
    profile_finish(sum);
    return g_steal_pointer(&sum);
}
