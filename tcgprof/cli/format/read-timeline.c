/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records of a process's timeline. */
#include "format/reader.h"

#include "format/build.h"

static void read_timeline(Reader *reader)
{
    Process *process = reader_last_process(reader);

    if (!process) {
        return;
    }
    process->clock = take_interned_word(reader);
    process->interval_length = take_count(reader);
    process->duration = take_count(reader);
    if (!process->interval_length) {
        reader_fail(reader, "the profile is damaged: its intervals have no length");
    }
}

static void read_moment(Reader *reader)
{
    static const char *const kinds[] = {"line", "mark"};
    Moment moment = {.process = reader_last_process(reader)};

    moment.position = take_count(reader);
    moment.is_mark = take_choice(reader, CHOICES(kinds));
    moment.text = take_text(reader);
    g_array_append_val(reader->profile->moments, moment);
}

static const char *take_optional_text(Reader *reader)
{
    const char *text = take_text(reader);

    return g_strcmp0(text, "-") == 0 ? NULL : text;
}

static void read_interval(Reader *reader)
{
    reader->scope.start = take_count(reader);
}

static void read_mark(Reader *reader)
{
    reader->scope.mark = take_text(reader);
}

static void read_no_mark(Reader *reader)
{
    reader->scope.mark = NULL;
}

static void read_vcpu(Reader *reader)
{
    reader->scope.vcpu = take_optional_text(reader);
}

static void read_guest_process(Reader *reader)
{
    reader->scope.guest_process = take_optional_text(reader);
}

static Dimensions in_timeline(Reader *reader)
{
    const Dimensions *scope = &reader->scope;

    return (Dimensions){reader_last_process(reader),
                        scope->program,
                        scope->thread,
                        .start = scope->start,
                        .mark = scope->mark,
                        .vcpu = scope->vcpu,
                        .guest_process = scope->guest_process,
                        .phase = PHASE_NONE};
}

static void read_timed_row(Reader *reader)
{
    /* In the order of Privilege; the last is for no guest code. */
    static const char *const levels[PRIVILEGE_COUNT + 1] = {"guest", "kernel", "user", "both", "-"};
    Dimensions at = in_timeline(reader);

    at.phase = take_choice(reader, CHOICES(phase_names));

    guint level = take_choice(reader, CHOICES(levels));

    at.in_guest = level < PRIVILEGE_COUNT;
    at.privilege = level % PRIVILEGE_COUNT;
    at.guest = take_optional_function(reader);

    Record *record = profile_add_record(reader->profile, RECORD_TIMED, &at);

    take_all_costs(reader, record->costs);
    reader_check_costs(reader, (Count[PROFILE_MAX_EVENTS]){0}, record->costs);
}

static void read_timed_cause_row(Reader *reader)
{
    Dimensions at = in_timeline(reader);

    at.labels = reader_item(reader, reader->labels, take_number(reader), "label");

    Count calls = take_count(reader);

    reader_add_ir(reader, RECORD_TIMED_CAUSE, &at, calls, take_count(reader));
}

static void read_page_row(Reader *reader)
{
    Dimensions at = {reader_last_process(reader), reader->scope.program,
                     .guest_process = reader->scope.guest_process, .phase = PHASE_NONE};

    at.guest = take_function(reader);
    profile_add_record(reader->profile, RECORD_GUEST_PAGE, &at);
}

static void read_timed(Reader *reader)
{
    reader->read_row = read_timed_row;
}

static void read_timed_causes(Reader *reader)
{
    reader->read_row = read_timed_cause_row;
}

static void read_guest_pages(Reader *reader)
{
    reader->read_row = read_page_row;
}

const RecordReader timeline_records[] = {
    {"timed", read_timed},
    {"timed-causes", read_timed_causes},
    {"interval", read_interval},
    {"mark", read_mark},
    {"no-mark", read_no_mark},
    {"vcpu", read_vcpu},
    {"guest-process", read_guest_process},
    {"guest-pages", read_guest_pages},
    {"timeline", read_timeline},
    {"moment", read_moment},
    {0},
};
