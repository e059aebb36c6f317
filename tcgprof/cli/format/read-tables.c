/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records that are rows of a table of cost, and those that say whose rows follow. */
#include "format/reader.h"

/* The scopes of a thread and of guest code end with that of their program. */
static void read_program(Reader *reader)
{
    reader->scope = (Dimensions){.program = take_text(reader)};
    reader->scopes[0]++;
    reader->under = NULL;
}

static void read_thread(Reader *reader)
{
    const Dimensions *scope = &reader->scope;

    reader->scope = (Dimensions){scope->process, scope->program, take_text(reader),
                                 .guest = scope->guest, .insn = scope->insn};
    reader->scopes[0]++;
    reader->under = NULL;
}

static void read_process(Reader *reader)
{
    Profile *profile = reader->profile;
    Process process = {.program = reader->scope.program};

    process.origin = take_interned_word(reader);
    process.n_threads = take_count(reader);
    process.ending = take_ending(reader, &process.ending_code);
    process.why_lost = process.ending == ENDING_LOST ? take_text(reader) : NULL;
    if (!process.program) {
        reader_fail(reader, "this record comes before any program");
    }
    profile->process = profile->process ? profile->process : process.origin;
    reader->scope.process = profile_add_process(profile, &process);
}

Process *reader_last_process(Reader *reader)
{
    const GPtrArray *all = reader->profile->processes;

    return reader_item(reader, all, MAX(all->len, 1), "process");
}

static void read_continues(Reader *reader)
{
    Process *process = reader_last_process(reader);

    if (process) {
        process->continues = TRUE;
    }
}

static void read_arguments(Reader *reader)
{
    Process *process = reader_last_process(reader);

    if (process) {
        process->arguments = take_text(reader);
    }
}

static Dimensions in_thread(const Reader *reader)
{
    return (Dimensions){.program = reader->scope.program, .thread = reader->scope.thread};
}

static Dimensions in_guest_code(const Reader *reader)
{
    const Dimensions *scope = &reader->scope;

    return (Dimensions){.program = scope->program, .guest = scope->guest, .insn = scope->insn};
}

static void take_record_costs(Reader *reader, Record *record)
{
    take_all_costs(reader, record->costs);
    reader_check_costs(reader, (Count[PROFILE_MAX_EVENTS]){0}, record->costs);
}

static void take_calls_and_ir(Reader *reader, RecordKind kind, const Dimensions *at)
{
    Count calls = take_count(reader);

    reader_add_ir(reader, kind, at, calls, take_count(reader));
}

static void read_phase(Reader *reader)
{
    Dimensions at = in_thread(reader);

    at.process = reader->scope.process;
    at.phase = take_choice(reader, CHOICES(phase_names));
    reader->profile->has_phases |= at.phase != PHASE_NONE;
    take_record_costs(reader, profile_add_record(reader->profile, RECORD_PHASE, &at));
}

static void read_inline(Reader *reader)
{
    Dimensions at = {.function = take_function(reader)};
    Record *record = profile_add_record(reader->profile, RECORD_INLINE, &at);

    take_record_costs(reader, record);
    record->at.inlined = take_text(reader);
}

void read_translated_row(Reader *reader)
{
    Dimensions at = in_thread(reader);

    at.guest = take_function(reader);
    at.phase = PHASE_TRANSLATE;
    take_calls_and_ir(reader, RECORD_TRANSLATED, &at);
}

static void read_translated(Reader *reader)
{
    reader->read_row = read_translated_row;
}

static void read_privilege_row(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->privilege |= reader->privilege;
    }
}

static void read_privilege(Reader *reader)
{
    reader->privilege = take_choice(reader, CHOICES(privilege_names));
    reader->read_row = read_privilege_row;
}

static void read_label(Reader *reader)
{
    take_next_id(reader, reader->labels, "label");
    const char *kind = take_interned_word(reader);
    g_ptr_array_add(reader->labels,
                    (gpointer)profile_label(reader->profile, kind, take_text(reader), NULL));
}

static void read_cause_row(Reader *reader)
{
    Dimensions at = in_thread(reader);

    at.labels = reader->cause;
    at.guest = take_optional_function(reader);
    at.phase = PHASE_NONE;
    take_calls_and_ir(reader, RECORD_CAUSE, &at);
}

static void read_cause(Reader *reader)
{
    reader->cause = reader_item(reader, reader->labels, take_number(reader), "label");
    reader->read_row = read_cause_row;
}

static const char *take_op(Reader *reader)
{
    const char *op = take_interned_word(reader);

    return g_str_equal(op, "-") ? NULL : op;
}

static void take_field(Reader *reader, Dimensions *at)
{
    static const char *const accesses[] = {"load", "store"};

    at->stores = take_choice(reader, CHOICES(accesses));
    at->offset = take_offset(reader);
    at->field = take_text(reader);
}

static void read_code(Reader *reader)
{
    Dimensions at = in_guest_code(reader);

    at.op = take_op(reader);
    at.role = take_choice(reader, CHOICES(role_names));
    Count executions = take_count(reader);
    Count ir = take_count(reader);
    if (reader_has_more(reader)) {
        take_field(reader, &at);
    }
    reader_add_ir(reader, RECORD_CODE, &at, executions, ir);
    if (at.insn && at.op) {
        GuestInsn *insn = &g_array_index(reader->profile->guest_insns, GuestInsn, at.insn - 1);
        insn->ops = insn->ops ? insn->ops : profile_allocate(reader->profile, sizeof(OpCounts));
        op_counts_add_code(insn->ops, at.role, executions, ir);
    }
}

static void read_code_call(Reader *reader)
{
    Dimensions at = in_guest_code(reader);

    at.op = take_op(reader);
    at.helper = take_function(reader);
    take_calls_and_ir(reader, RECORD_CODE_CALL, &at);
}

static void read_field_uses(Reader *reader)
{
    Dimensions at = {.role = ROLE_NONE};
    Count ir = take_count(reader);

    take_field(reader, &at);
    reader_add_ir(reader, RECORD_STATE, &at, 0, ir);
}

const RecordReader table_records[] = {
    {"cause", read_cause},         {"translated", read_translated}, {"privilege", read_privilege},
    {"code", read_code},           {"code-call", read_code_call},   {"field-uses", read_field_uses},
    {"inline", read_inline},       {"label", read_label},           {"phase", read_phase},
    {"thread", read_thread},       {"process", read_process},       {"continues", read_continues},
    {"arguments", read_arguments}, {"program", read_program},       {0},
};
