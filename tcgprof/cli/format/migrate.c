/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reading format 1, in the records where it differs from today's. Nothing else knows of it.
 *
 * It does not say which program, process or thread a cost is of, where on the stacks a cause
 * lies, nor which guest code an op is for. Those dimensions stay empty.
 */
#include "format/reader.h"

#include <string.h>

#include "base/tuple-table.h"

static void read_process(Reader *reader)
{
    reader->profile->process = take_interned_word(reader);
}

/* `tree` has the contexts that this one's parent is among. The caller adds it there. */
static Context take_context(Reader *reader, const GPtrArray *tree, Count *sum)
{
    Context context = {.index = tree->len, .self = profile_new_costs(reader->profile, NULL)};

    take_next_id(reader, tree, "context");
    guint64 parent = take_number(reader);
    context.parent = parent ? reader_item(reader, tree, parent, "context") : NULL;
    context.function = take_function(reader);
    context.phase = take_choice(reader, CHOICES(phase_names));
    context.calls = take_count(reader);
    take_all_costs(reader, context.self);
    reader_check_costs(reader, sum, context.self);
    return context;
}

static Context *add_copy(Profile *profile, const Context *context)
{
    Context *copy = profile_add_context(profile, context);

    copy->calls = context->calls;
    copy->self = context->self;
    return copy;
}

static void read_context(Reader *reader)
{
    Context context = take_context(reader, reader->profile->contexts, reader->stack_totals);

    add_copy(reader->profile, &context);
}

static void read_translator_context(Reader *reader)
{
    Context *context = profile_allocate(reader->profile, sizeof(*context));

    *context = take_context(reader, reader->translator, (Count[PROFILE_MAX_EVENTS]){0});
    g_ptr_array_add(reader->translator, context);
}

static void read_cause(Reader *reader)
{
    const char *kind = take_interned_word(reader);
    Dimensions at = {.guest = take_optional_function(reader), .phase = PHASE_NONE};
    Count calls = take_count(reader);
    Count ir = take_count(reader);

    at.labels = profile_label(reader->profile, kind, take_text(reader), NULL);
    reader_add_ir(reader, RECORD_CAUSE, &at, calls, ir);
}

static void read_privilege(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->privilege |= take_choice(reader, CHOICES(privilege_names));
    }
}

/* "EXECUTIONS ROLE IR ROLE IR...". */
static OpCounts take_op_counts(Reader *reader)
{
    OpCounts counts = {.executions = take_count(reader)};

    while (!reader->error && reader_has_more(reader)) {
        Role role = take_choice(reader, CHOICES_N(role_names, ROLE_COUNT));
        counts.ir[role] = take_count(reader);
    }
    return counts;
}

static void read_op(Reader *reader)
{
    Dimensions at = {.op = take_interned_word(reader), .role = ROLE_NONE};
    OpCounts counts = take_op_counts(reader);

    reader_add_ir(reader, RECORD_CODE, &at, counts.executions, 0);
    for (at.role = 0; at.role < ROLE_COUNT; at.role++) {
        if (counts.ir[at.role]) {
            reader_add_ir(reader, RECORD_CODE, &at, 0, counts.ir[at.role]);
        }
    }
}

static void read_op_call(Reader *reader)
{
    Dimensions at = {.op = take_interned_word(reader)};

    at.helper = take_function(reader);
    Count calls = take_count(reader);
    reader_add_ir(reader, RECORD_CODE_CALL, &at, calls, take_count(reader));
}

static void read_state(Reader *reader)
{
    Dimensions at = {.offset = take_offset(reader), .role = ROLE_NONE};
    Count loads = take_count(reader);
    Count stores = take_count(reader);

    at.field = take_text(reader);
    reader_add_ir(reader, RECORD_STATE, &at, 0, loads);
    at.stores = TRUE;
    reader_add_ir(reader, RECORD_STATE, &at, 0, stores);
}

static void read_guest_ops(Reader *reader)
{
    GuestInsn *insn = reader_last_insn(reader);

    if (insn) {
        insn->ops = profile_allocate(reader->profile, sizeof(OpCounts));
        *insn->ops = take_op_counts(reader);
    }
}

const RecordReader format_1_records[] = {
    {"context", read_context},
    {"translator-context", read_translator_context},
    {"cause", read_cause},
    {"translated", read_translated_row},
    {"privilege", read_privilege},
    {"guest-ops", read_guest_ops},
    {"process", read_process},
    {"op", read_op},
    {"op-call", read_op_call},
    {"state", read_state},
    {0},
};

/*
 * Under guest stacks, format 1 has the translator's cost twice: by guest stack, in contexts of
 * tb_gen_code that have no children; and by the translator's own stacks, in a second tree. Neither
 * gives the other, so the report's interest decides which is kept. This keeps the second.
 */
static void open_translator(Reader *reader)
{
    Profile *profile = reader->profile;
    g_autofree Context **same = g_new(Context *, reader->translator->len);

    FOREACH (Context, context, profile->contexts) {
        if (context->phase == PHASE_TRANSLATE && context->parent &&
            context->parent->function->is_jit) {
            context->calls = 0;
            memset(context->self, 0, profile->n_events * sizeof(Count));
        }
    }
    FOREACH (Context, context, reader->translator) {
        context->parent = context->parent ? same[context->parent->index] : NULL;
        same[context->index] = add_copy(profile, context);
    }
}

/* What is in no op is the prologue, unless a warning tells of more. */
static void complete_ops(Profile *profile)
{
    Count rest = profile->ops_covered;

    FOREACH_ITEM (const Record, record, profile->records[RECORD_CODE]) {
        rest -= MIN(rest, record->costs[0]);
    }
    if (profile->has_state) {
        profile_add_record(profile, RECORD_CODE, &(Dimensions){.role = ROLE_NONE})->costs[0] = rest;
    }
}

/* Which helpers a guest instruction called is only in the sites at its address. */
static void add_helper_calls(Profile *profile, GHashTable *insns, Function *guest, const Site *site)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(insns, TUPLE(guest, site->address, 0)));

    if (number && site->callee && site->callee->is_helper) {
        Record *record = profile_add_record(
            profile, RECORD_CODE_CALL,
            &(Dimensions){.guest = guest, .insn = number, .helper = site->callee});
        record->calls = site->calls;
        record->costs[0] = site->costs[0];
    }
}

static void complete_insns(Profile *profile)
{
    g_autoptr(GHashTable) insns = tuple_table_new(NULL); /* function, address -> its number */

    for (guint i = 0; i < profile->guest_insns->len; i++) {
        const GuestInsn *insn = &g_array_index(profile->guest_insns, GuestInsn, i);
        if (insn->helper_ir > 0) {
            tuple_table_insert(insns, TUPLE(insn->function, insn->address, 0),
                               GUINT_TO_POINTER(i + 1));
        }
    }
    FOREACH (Function, function, profile->functions) {
        FOREACH (const FunctionFile, portion, function->files) {
            for (guint i = 0; function->is_jit && i < portion->sites->len; i++) {
                add_helper_calls(profile, insns, function, &g_array_index(portion->sites, Site, i));
            }
        }
    }
}

void migrate_finish(Reader *reader)
{
    Profile *profile = reader->profile;

    if (profile->records[RECORD_PHASE]->len == 0) {
        Record *all = profile_add_record(profile, RECORD_PHASE, &(Dimensions){.phase = PHASE_NONE});
        costs_add(all->costs, profile->totals, profile->n_events);
        profile->has_phases = FALSE;
    }
    profile->has_moved_stacks = reader->translator->len > 0;
    if (profile->has_moved_stacks && !(reader->flags & READ_FOR_GUEST)) {
        open_translator(reader);
    }
    profile->has_separate_tables = TRUE;
    complete_ops(profile);
    complete_insns(profile);
}
