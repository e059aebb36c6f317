/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The `# tcgprof:` records. A later version may add kinds, and fields after those known here. */
#include "format/reader.h"

#include <string.h>

static void read_ended(Reader *reader)
{
    reader->profile->ending = take_ending(reader, &reader->profile->ending_code);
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

static void read_layout(Reader *reader)
{
    g_ptr_array_add(reader->profile->layout, (gpointer)take_text(reader));
}

static void read_sampled(Reader *reader)
{
    Profile *profile = reader->profile;
    guint event = take_choice(reader, CHOICES_N(profile->events, profile->n_events));

    profile->periods[event] = take_count(reader);
}

static void read_separate_tables(Reader *reader)
{
    reader->profile->has_separate_tables = TRUE;
}

static void read_contexts_merged(Reader *reader)
{
    reader->profile->contexts_merged_at = take_count(reader);
}

static void read_qemu(Reader *reader)
{
    reader->profile->qemu = take_interned_word(reader);
    reader->profile->has_phases = TRUE;
}

static void read_helper(Reader *reader)
{
    Function *function = take_function(reader);

    if (function) {
        function->is_helper = TRUE;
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

static void read_ops(Reader *reader)
{
    Profile *profile = reader->profile;
    gboolean has_ops = take_answer(reader);

    profile->has_state = TRUE;
    profile->ops_covered = take_count(reader);
    profile->ops_lack = has_ops ? NULL : take_text(reader);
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
    GuestFile file = {0};

    file.path = take_file(reader);
    file.size = take_number(reader);
    file.digest = take_number(reader);
    file.bare_digest = reader_has_more(reader) ? take_number(reader) : 0;
    g_array_append_val(reader->profile->guest_files, file);
}

/* NULL after a failure. */
static GuestFile *last_guest_file(Reader *reader)
{
    const GArray *files = reader->profile->guest_files;

    if (files->len == 0) {
        reader_fail(reader, "this record comes before any guest-file");
        return NULL;
    }
    return &g_array_index(files, GuestFile, files->len - 1);
}

static void read_outer_path(Reader *reader)
{
    GuestFile *file = last_guest_file(reader);

    if (file) {
        file->outer_path = take_text(reader);
    }
}

static void read_translated_again(Reader *reader)
{
    static const char *const extents[] = {"whole", "partial"};
    GuestFile *file = last_guest_file(reader);

    if (file) {
        file->repeated_tbs = take_count(reader);
        file->repeated_ir = take_count(reader);
        file->repeats_are_partial = take_choice(reader, CHOICES(extents));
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
    reader->format = CLAMP(format, 1, PROFILE_FORMAT);
    reader->profile->format = PROFILE_FORMAT;
}

static const RecordReader run_records[] = {
    {"helper", read_helper},
    {"continued", read_continued},
    {"ended", read_ended},
    {"incomplete", read_incomplete},
    {"warning", read_warning},
    {"deterministic", read_deterministic},
    {"reproducible", read_reproducible},
    {"noise", read_noise},
    {"setup", read_setup},
    {"layout", read_layout},
    {"sampled", read_sampled},
    {"separate-tables", read_separate_tables},
    {"contexts-merged", read_contexts_merged},
    {"qemu", read_qemu},
    {"guest-stacks", read_guest_stacks},
    {"causes", read_cause_kind},
    {"ops", read_ops},
    {"translated-code", read_translated_code},
    {"flushes", read_flushes},
    {"guest-debug-dir", read_guest_debug_dir},
    {"guest-file", read_guest_file},
    {"outer-path", read_outer_path},
    {"translated-again", read_translated_again},
    {0},
};

static const RecordReader *find_record(const Reader *reader, const char *kind)
{
    const RecordReader *const tables[] = {reader->format == 1 ? format_1_records : stack_records,
                                          table_records, code_records, run_records,
                                          timeline_records};

    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        for (const RecordReader *record = tables[i]; record->kind; record++) {
            if (*record->kind == *kind && strcmp(record->kind, kind) == 0) {
                return record;
            }
        }
    }
    return NULL;
}

void read_record(Reader *reader)
{
    const char *kind = take_word(reader);
    const RecordReader *record = find_record(reader, kind);

    if (!record && strcmp(kind, "format") == 0) {
        read_format(reader);
    } else if (record && (reader->format == 0 || reader->profile->n_events == 0)) {
        reader_fail(reader, "this record comes before '# tcgprof: format' or events:");
    } else if (record) {
        record->read(reader);
    }
}
