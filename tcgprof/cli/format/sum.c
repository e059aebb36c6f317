/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/sum.h"

#include <string.h>

#include "base/arena.h"
#include "base/tuple-table.h"
#include "format/build.h"
#include "format/sum-headers.h"
#include "format/timeline.h"

/* The state of adding one part after another to a sum. */
typedef struct Adder {
    Profile *sum;
    Arena *keys;          /* of the tables */
    GHashTable *sites;    /* FunctionFile, address, callee and line -> index in its sites + 1 */
    GHashTable *contexts; /* the bytes of all that tells two apart -> the number of a Context */
    GHashTable *tbs;      /* function, address, length -> Tb */
    GHashTable *insns;    /* the bytes of a GuestInsn with no counts -> its number */
    GHashTable *records[RECORD_KINDS]; /* the bytes of Dimensions -> the number of a Record */

    const Profile *part;
    guint events[PROFILE_MAX_EVENTS]; /* the sum's index of each of the part's events */
    Function **functions;             /* these three have the sum's, by the part's index */
    Process **processes;
    guint *insn_numbers;
} Adder;

static void add_costs(const Adder *adder, Count *sum, const Count *costs)
{
    for (guint i = 0; i < adder->part->n_events; i++) {
        sum[adder->events[i]] = count_sum(sum[adder->events[i]], costs[i]);
    }
}

static const char *intern(const Adder *adder, const char *text)
{
    return profile_intern(adder->sum, text);
}

static Function *same_function(const Adder *adder, const Function *function)
{
    return function ? adder->functions[function->index] : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): a list has one label of each kind */
static const Label *same_labels(const Adder *adder, const Label *label)
{
    return label ? profile_label(adder->sum, intern(adder, label->kind), intern(adder, label->text),
                                 same_labels(adder, label->next))
                 : NULL;
}

/* A process that is not QEMU, such as the shell that started it, is all `other`. */
static Phase same_phase(const Adder *adder, Phase phase)
{
    return !adder->part->has_phases && adder->sum->has_phases ? PHASE_OTHER : phase;
}

/* A key of one of the tables of numbers. Its size is a multiple of four. */
typedef struct Bytes {
    const guint32 *words;
    gsize size;
} Bytes;

static guint bytes_hash(gconstpointer key)
{
    const Bytes *bytes = key;
    guint64 hash = 0;

    for (gsize i = 0; i < bytes->size / sizeof(*bytes->words); i++) {
        guint32 word;

        memcpy(&word, &bytes->words[i], sizeof(word));
        hash = (hash + word) * 0x9e3779b97f4a7c15;
    }
    return (guint)(hash >> 32);
}

static gboolean bytes_equal(gconstpointer a, gconstpointer b)
{
    return memcmp(((const Bytes *)a)->words, ((const Bytes *)b)->words, ((const Bytes *)a)->size) ==
           0;
}

/* The number that `table` has for these bytes. If it has none, it is given `next`. */
static guint number_for(const Adder *adder, GHashTable *table, gconstpointer bytes, gsize size,
                        guint next)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(table, &(Bytes){bytes, size}));

    if (!number) {
        Bytes *key = arena_alloc(adder->keys, sizeof(*key) + size);

        *key = (Bytes){memcpy(key + 1, bytes, size), size};
        g_hash_table_insert(table, key, GUINT_TO_POINTER(number = next));
    }
    return number;
}

static GHashTable *numbers_new(void)
{
    return g_hash_table_new(bytes_hash, bytes_equal);
}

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
        tuple_table_insert_in(adder->keys, adder->sites, key, GUINT_TO_POINTER(number));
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

static void add_contexts(const Adder *adder)
{
    GPtrArray *all = adder->sum->contexts;
    g_autofree Context **same = g_new(Context *, adder->part->contexts->len);

    FOREACH (const Context, from, adder->part->contexts) {
        Context model = {
            .phase = same_phase(adder, from->phase),
            .parent = from->parent ? same[from->parent->index] : NULL,
            .function = same_function(adder, from->function),
            .labels = same_labels(adder, from->labels),
            .counted = same_labels(adder, from->counted),
        };
        model.program = model.parent ? model.parent->program : intern(adder, from->program);
        model.thread = model.parent ? model.parent->thread : intern(adder, from->thread);

        const guintptr key[] = {model.phase,
                                (guintptr)model.parent,
                                (guintptr)model.function,
                                (guintptr)model.labels,
                                (guintptr)model.counted,
                                (guintptr)model.program,
                                (guintptr)model.thread};
        guint number = number_for(adder, adder->contexts, key, sizeof(key), all->len + 1);
        Context *to =
            number > all->len ? profile_add_context(adder->sum, &model) : all->pdata[number - 1];
        to->calls = count_sum(to->calls, from->calls);
        add_costs(adder, to->self, from->self);
        same[from->index] = to;
    }
}

/* A later dump, or another thread's file, joins the latest process that it can be a part of. */
static Process *add_process(const Adder *adder, const Process *from)
{
    const GPtrArray *all = adder->sum->processes;
    Process process = *from;

    process.program = intern(adder, from->program);
    process.origin = intern(adder, from->origin);
    process.arguments = intern(adder, from->arguments);
    process.id = intern(adder, from->id);
    process.why_lost = intern(adder, from->why_lost);
    process.clock = intern(adder, from->clock);
    /* A run of many processes needs few intervals of each, and so its sum stays small. */
    if (process.clock) {
        process.interval_length =
            timeline_widen(from->interval_length, profile_total(adder->sum, process.clock));
    }
    for (guint i = from->continues ? all->len : 0; i-- > 0;) {
        Process *known = all->pdata[i];
        if (known->program == process.program && known->origin == process.origin &&
            known->id == process.id) {
            known->n_threads = MAX(known->n_threads, process.n_threads);
            known->interval_length = MAX(known->interval_length, process.interval_length);
            known->duration = MAX(known->duration, process.duration);
            if (process.ending != ENDING_DUMP) {
                known->ending = process.ending;
                known->ending_code = process.ending_code;
                known->why_lost = process.why_lost;
            }
            return known;
        }
    }
    return profile_add_process(adder->sum, &process);
}

static guint add_insn(const Adder *adder, const GuestInsn *from)
{
    GArray *all = adder->sum->guest_insns;
    GuestInsn model = {
        .program = intern(adder, from->program),
        .function = same_function(adder, from->function),
        .file = intern(adder, from->file),
        .address = from->address,
        .part = from->part,
        .is_thumb = from->is_thumb,
        .bytes = intern(adder, from->bytes),
    };
    guint number = number_for(adder, adder->insns, &model, sizeof(model), all->len + 1);

    g_array_append_vals(all, &model, number > all->len);

    GuestInsn *to = &g_array_index(all, GuestInsn, number - 1);
    to->executions = count_sum(to->executions, from->executions);
    to->ir = count_sum(to->ir, from->ir);
    to->helper_ir = count_sum(to->helper_ir, from->helper_ir);
    to->time = count_sum(to->time, from->time);
    to->helper_time = count_sum(to->helper_time, from->helper_time);
    if (from->ops) {
        to->ops = to->ops ? to->ops : profile_allocate(adder->sum, sizeof(OpCounts));
        op_counts_add(to->ops, from->ops);
    }
    return number;
}

static void add_record(const Adder *adder, RecordKind kind, const Record *from)
{
    GArray *all = adder->sum->records[kind];
    Dimensions at = from->at;

    at.process = at.process ? adder->processes[at.process->number - 1] : NULL;
    at.program = intern(adder, at.program);
    at.thread = intern(adder, at.thread);
    at.function = same_function(adder, at.function);
    at.guest = same_function(adder, at.guest);
    at.helper = same_function(adder, at.helper);
    at.labels = same_labels(adder, at.labels);
    at.inlined = intern(adder, at.inlined);
    at.start -= at.process && at.process->clock ? at.start % at.process->interval_length : 0;
    at.mark = intern(adder, at.mark);
    at.vcpu = intern(adder, at.vcpu);
    at.guest_process = intern(adder, at.guest_process);
    at.op = intern(adder, at.op);
    at.field = intern(adder, at.field);
    at.insn = at.insn ? adder->insn_numbers[at.insn - 1] : 0;
    at.phase = same_phase(adder, at.phase);

    guint number = number_for(adder, adder->records[kind], &at, DIMENSIONS_KEY_BYTES, all->len + 1);
    Record *to = number > all->len ? profile_add_record(adder->sum, kind, &at)
                                   : &g_array_index(all, Record, number - 1);
    to->calls = count_sum(to->calls, from->calls);
    add_costs(adder, to->costs, from->costs);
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
        FOREACH_ITEM (const HostOp, op, from->ops) {
            g_array_append_vals(to->ops, &(HostOp){op->offset, op->row, intern(adder, op->text)},
                                1);
        }
        for (guint j = 0; j < from->insns->len; j++) {
            HostInsn insn = g_array_index(from->insns, HostInsn, j);
            insn.callee = same_function(adder, insn.callee);
            insn.field = intern(adder, insn.field);
            g_array_append_val(to->insns, insn);
        }
    }
}

static void add_guest_file(const Adder *adder, const GuestFile *from)
{
    GuestFile file = *from;

    file.path = intern(adder, from->path);
    file.outer_path = intern(adder, from->outer_path);
    FOREACH_ITEM (GuestFile, known, adder->sum->guest_files) {
        if (known->path == file.path && known->size == file.size && known->digest == file.digest) {
            known->repeated_tbs = count_sum(known->repeated_tbs, file.repeated_tbs);
            known->repeated_ir = count_sum(known->repeated_ir, file.repeated_ir);
            known->repeats_are_partial |= file.repeats_are_partial;
            return;
        }
    }
    g_array_append_val(adder->sum->guest_files, file);
}

static void add_tables(Adder *adder)
{
    const Profile *part = adder->part;
    g_autofree Process **processes = g_new(Process *, part->processes->len);
    g_autofree guint *insn_numbers = g_new(guint, part->guest_insns->len);

    adder->processes = processes;
    adder->insn_numbers = insn_numbers;
    for (guint i = 0; i < part->processes->len; i++) {
        processes[i] = add_process(adder, part->processes->pdata[i]);
    }
    for (guint i = 0; i < part->guest_insns->len; i++) {
        insn_numbers[i] = add_insn(adder, &g_array_index(part->guest_insns, GuestInsn, i));
    }
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        FOREACH_ITEM (const Record, record, part->records[kind]) {
            add_record(adder, kind, record);
        }
    }
    FOREACH_ITEM (const Moment, from, part->moments) {
        Moment moment = {processes[from->process->number - 1], from->position, from->is_mark,
                         intern(adder, from->text)};

        g_array_append_val(adder->sum->moments, moment);
    }
    adder->processes = NULL;
    adder->insn_numbers = NULL;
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
    FOREACH_ITEM (const GuestFile, file, part->guest_files) {
        add_guest_file(adder, file);
    }
    if (adder->sum->format > 0) {
        add_contexts(adder);
    }
    add_tables(adder);
    add_tbs(adder);
    adder->functions = NULL;
}

Profile *profile_sum(const GPtrArray *parts, GError **error)
{
    g_autoptr(Profile) sum = profile_sum_headers(parts, error);
    if (!sum) {
        return NULL;
    }

    g_auto(Arena) keys = {0};
    g_autoptr(GHashTable) sites = tuple_table_new_borrowing();
    g_autoptr(GHashTable) tbs = tuple_table_new(NULL);
    g_autoptr(GHashTable) contexts = numbers_new();
    g_autoptr(GHashTable) insns = numbers_new();
    Adder adder = {.sum = sum,
                   .keys = &keys,
                   .sites = sites,
                   .contexts = contexts,
                   .tbs = tbs,
                   .insns = insns};
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        adder.records[kind] = numbers_new();
    }
    FOREACH (const Profile, part, parts) {
        add_part(&adder, part);
    }
    for (RecordKind kind = 0; kind < RECORD_KINDS; kind++) {
        g_hash_table_unref(adder.records[kind]);
    }
    profile_finish(sum);
    return g_steal_pointer(&sum);
}

/* A sum joins functions of one name, and one part cannot overflow. */
Profile *profile_join_renamed(Profile *profile)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);

    g_assert(!profile->selection);
    g_ptr_array_add(parts, profile);
    return profile_sum(parts, NULL);
}
