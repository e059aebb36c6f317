/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The `# tcgprof:` records. A later version may add kinds, and fields after those known here. */
#include "format/op-records.h"

#include <string.h>

static void read_process(Reader *reader)
{
    reader->profile->process = take_interned_word(reader);
}

static void read_ended(Reader *reader)
{
    Profile *profile = reader->profile;

    profile->ending = take_choice(reader, CHOICES(ending_names));
    profile->ending_code = 0;
    if (profile->ending == ENDING_EXIT || profile->ending == ENDING_SIGNAL) {
        Count code = take_count(reader);
        profile->ending_code = MIN(code, G_MAXINT);
    }
}

static void read_incomplete(Reader *reader)
{
    g_ptr_array_add(reader->profile->incomplete, (gpointer)take_text(reader));
}

static void read_warning(Reader *reader)
{
    g_ptr_array_add(reader->profile->warnings, (gpointer)take_text(reader));
}

static void read_deterministic(Reader *reader)
{
    reader->profile->deterministic = take_interned_word(reader);
}

static gboolean take_answer(Reader *reader)
{
    static const char *const answers[] = {"no", "yes"};

    return take_choice(reader, CHOICES(answers)) == 1;
}

static void read_reproducible(Reader *reader)
{
    reader->profile->reproducible = take_answer(reader);
}

static void read_noise(Reader *reader)
{
    Noise noise;

    noise.kind = take_interned_word(reader);
    noise.count = take_count(reader);
    noise.text = take_text(reader);
    g_array_append_val(reader->profile->noise, noise);
}

static void read_setup(Reader *reader)
{
    Setting setting;

    setting.key = take_interned_word(reader);
    setting.text = take_text(reader);
    g_array_append_val(reader->profile->setup, setting);
}

static void read_into_tree(Reader *reader, GPtrArray *tree)
{
    take_next_id(reader, tree, "context");
    guint64 parent_id = take_number(reader);
    Context *parent = parent_id ? reader_item(reader, tree, parent_id, "context") : NULL;
    Function *function = take_function(reader);
    Phase phase = take_choice(reader, CHOICES(phase_names));
    Context *context = profile_add_context(reader->profile, tree, parent, function, phase);
    context->calls = take_count(reader);
    take_all_costs(reader, context->self);
    for (guint i = 0; i < reader->profile->n_events; i++) {
        if (context->self[i] > reader->profile->totals[i]) {
            reader_fail(reader,
                        "the profile is damaged: this context has more %s than the whole run",
                        reader->profile->events[i]);
        }
    }
}

static void read_context(Reader *reader)
{
    read_into_tree(reader, reader->profile->contexts);
}

static void read_translator_context(Reader *reader)
{
    read_into_tree(reader, reader->profile->translator);
}

static void read_contexts_merged(Reader *reader)
{
    reader->profile->contexts_merged_at = take_count(reader);
}

static void read_inline(Reader *reader)
{
    Inlined inlined;

    inlined.function = take_function(reader);
    inlined.self = profile_new_costs(reader->profile, NULL);
    take_all_costs(reader, inlined.self);
    inlined.name = take_text(reader);
    g_array_append_val(reader->profile->inlined, inlined);
}

static void read_qemu(Reader *reader)
{
    reader->profile->qemu = take_interned_word(reader);
}

static void read_phase(Reader *reader)
{
    Phase phase = take_choice(reader, PHASES);

    take_all_costs(reader, reader->profile->phases[phase]);
    reader->profile->has_phases = TRUE;
}

static void read_helper(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->is_helper = TRUE;
    }
}

static void read_translated(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->translated_tbs = count_sum(function->translated_tbs, take_count(reader));
        function->translation_ir = count_sum(function->translation_ir, take_count(reader));
    }
}

static void read_translated_code(Reader *reader)
{
    TranslatedCode *code = &reader->profile->translated;

    code->tbs = take_count(reader);
    code->guest_insns = take_count(reader);
    code->host_bytes = take_count(reader);
}

static void read_guest_stacks(Reader *reader)
{
    reader->profile->has_guest_stacks = TRUE;
}

static void read_cause_kind(Reader *reader)
{
    CauseKind kind;

    kind.name = take_interned_word(reader);
    kind.lack = take_answer(reader) ? NULL : take_text(reader);
    g_array_append_val(reader->profile->cause_kinds, kind);
}

static void read_cause(Reader *reader)
{
    CauseCell cause;

    cause.kind = take_interned_word(reader);
    cause.function = take_optional_function(reader);
    cause.calls = take_count(reader);
    cause.ir = take_count(reader);
    cause.label = take_text(reader);
    g_array_append_val(reader->profile->causes, cause);
}

static void read_guest_debug_dir(Reader *reader)
{
    reader->profile->guest_debug_dir = take_text(reader);
}

static void read_flushes(Reader *reader)
{
    reader->profile->flushes = take_count(reader);
}

static void read_guest_file(Reader *reader)
{
    GuestFile file;

    file.path = take_file(reader);
    file.size = take_number(reader);
    file.digest = take_number(reader);
    file.bare_digest = reader_has_more(reader) ? take_number(reader) : 0;
    g_array_append_val(reader->profile->guest_files, file);
}

static void read_guest_insn(Reader *reader)
{
    GuestInsn insn = {0};

    insn.function = take_function(reader);
    insn.file = take_file(reader);
    insn.address = take_number(reader);
    insn.part = take_choice(reader, CHOICES(part_names));
    insn.is_thumb = strcmp(take_word(reader), "thumb") == 0;
    insn.executions = take_count(reader);
    insn.ir = take_count(reader);
    insn.helper_ir = take_count(reader);
    g_array_append_val(reader->profile->guest_insns, insn);
}

static void read_guest_bytes(Reader *reader)
{
    GArray *insns = reader->profile->guest_insns;

    if (insns->len == 0) {
        reader_fail(reader, "this record comes before any guest-insn");
    } else {
        g_array_index(insns, GuestInsn, insns->len - 1).bytes = take_text(reader);
    }
}

static void read_privilege(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->privilege |= take_choice(reader, CHOICES(privilege_names));
    }
}

static void read_continued(Reader *reader)
{
    reader->is_continued = TRUE;
}

static void read_format(Reader *reader)
{
    guint64 format = take_number(reader);

    if (format > PROFILE_FORMAT) {
        reader_fail(reader,
                    "the profile has format %" G_GUINT64_FORMAT
                    ", and this tcgprof reads format %d: use a later tcgprof",
                    format, PROFILE_FORMAT);
    }
    reader->profile->format = PROFILE_FORMAT;
}

static const struct {
    const char *kind;
    void (*read)(Reader *reader);
} records[] = {
    {"context", read_context},
    {"translator-context", read_translator_context},
    {"guest-insn", read_guest_insn},
    {"guest-bytes", read_guest_bytes},
    {"privilege", read_privilege},
    {"host-insn", read_host_insn},
    {"host-role", read_host_role},
    {"host-op", read_host_op},
    {"host-field", read_host_field},
    {"guest-ops", read_guest_ops},
    {"host-row", read_host_row},
    {"host-code", read_host_code},
    {"block", read_tb},
    {"inline", read_inline},
    {"translated", read_translated},
    {"cause", read_cause},
    {"helper", read_helper},
    {"phase", read_phase},
    {"continued", read_continued},
    {"process", read_process},
    {"ended", read_ended},
    {"incomplete", read_incomplete},
    {"warning", read_warning},
    {"deterministic", read_deterministic},
    {"reproducible", read_reproducible},
    {"noise", read_noise},
    {"setup", read_setup},
    {"contexts-merged", read_contexts_merged},
    {"qemu", read_qemu},
    {"guest-stacks", read_guest_stacks},
    {"causes", read_cause_kind},
    {"translated-code", read_translated_code},
    {"flushes", read_flushes},
    {"guest-debug-dir", read_guest_debug_dir},
    {"guest-file", read_guest_file},
    {"host-code-dropped", read_host_code_dropped},
    {"ops", read_ops},
    {"op", read_op},
    {"op-call", read_op_call},
    {"state", read_state},
};

void read_record(Reader *reader)
{
    const char *kind = take_word(reader);
    int record = choice_find(kind, CHOICES(records));

    if (strcmp(kind, "format") == 0) {
        read_format(reader);
    } else if (record >= 0 && (reader->profile->format == 0 || reader->profile->n_events == 0)) {
        reader_fail(reader, "this record comes before '# tcgprof: format' or events:");
    } else if (record >= 0) {
        records[record].read(reader);
    }
}
