/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading a profile line by line, and its header lines. */
#include "format/read.h"

#include <errno.h>
#include <string.h>

#include "base/error.h"
#include "format/reader.h"
#include "format/sum.h"
#include "format/read-perf.h"

#define MAX_LINE_MIB 4
#define MAX_LINE_BYTES ((gsize)MAX_LINE_MIB << 20)
#define READ_BYTES ((gsize)128 * 1024)
#define RECORD_PREFIX "# tcgprof:"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void read_version(Reader *reader)
{
    guint64 version = take_number(reader);

    if (version > 1) {
        reader_fail(reader,
                    "the file has version %" G_GUINT64_FORMAT
                    " of Callgrind's format, and this tcgprof reads version 1",
                    version);
    }
    reader->is_callgrind = TRUE;
}

static void read_creator(Reader *reader)
{
    reader->profile->creator = take_text(reader);
    reader->is_callgrind = TRUE;
}

static void read_command(Reader *reader)
{
    reader->profile->command = take_text(reader);
}

static void read_description(Reader *reader)
{
    if (reader->profile->n_events == 0) { /* later parts repeat them */
        g_ptr_array_add(reader->profile->descriptions, (gpointer)take_text(reader));
    }
}

static void read_positions(Reader *reader)
{
    reader->n_positions = 0;
    reader->address_position = reader->line_position = -1;
    while (reader_has_more(reader)) {
        const char *word = take_word(reader);
        if (reader->n_positions == MAX_POSITIONS) {
            reader_fail(reader, "there are more than the limit of %d positions", MAX_POSITIONS);
            return;
        }
        if (strcmp(word, "instr") == 0) {
            reader->address_position = (int)reader->n_positions;
            reader->profile->has_addresses = TRUE;
        } else if (strcmp(word, "line") == 0) {
            reader->line_position = (int)reader->n_positions;
        }
        reader->n_positions++;
    }
    reader->is_callgrind = TRUE;
}

static void read_events(Reader *reader)
{
    Profile *profile = reader->profile;
    const char *events[PROFILE_MAX_EVENTS] = {0};
    guint n_events = 0;

    for (; reader_has_more(reader); n_events++) {
        if (n_events == PROFILE_MAX_EVENTS) {
            reader_fail(reader, "there are more than the limit of %d events", PROFILE_MAX_EVENTS);
            return;
        }
        events[n_events] = profile_intern(profile, take_word(reader));
        for (guint i = 0; i < n_events; i++) {
            if (events[i] == events[n_events]) {
                reader_fail(reader, "the event %s is named twice", events[i]);
            }
        }
    }
    if (n_events == 0) {
        reader_fail(reader, "events: names no event");
    } else if (profile->n_events && memcmp(events, profile->events, sizeof(events)) != 0) {
        reader_fail(reader, "this part has other events than the first: save it as its own file");
    } else {
        memcpy(profile->events, events, sizeof(events));
        profile->n_events = n_events;
        reader->is_closed = FALSE;
    }
}

static gboolean require_events(Reader *reader)
{
    if (G_UNLIKELY(reader->profile->n_events == 0)) {
        reader_fail(reader, "this is not a profile: no events: line comes before this one");
    }
    return !reader->error;
}

static void read_totals(Reader *reader)
{
    Profile *profile = reader->profile;
    Count stated[PROFILE_MAX_EVENTS];

    if (!require_events(reader)) {
        return;
    }
    take_costs(reader, stated);
    for (guint i = 0; i < profile->n_events; i++) {
        Count found = profile->totals[i] - reader->earlier_totals[i];
        if (stated[i] != found) {
            reader_fail(reader,
                        "the profile is damaged: its %s adds up to %" G_GUINT64_FORMAT
                        ", but this line says %" G_GUINT64_FORMAT,
                        profile->events[i], found, stated[i]);
        }
        reader->earlier_totals[i] = profile->totals[i];
    }
    reader->is_closed = TRUE;
}

/* Cachegrind ends with its summary. Callgrind's comes first, and need not equal the totals. */
static void read_summary(Reader *reader)
{
    if (!reader->is_callgrind && reader->function) {
        read_totals(reader);
    }
}

static void read_header(Reader *reader, const char *key)
{
    static const struct {
        const char *key;
        void (*read)(Reader *reader);
    } headers[] = {
        {"version", read_version},     {"creator", read_creator}, {"cmd", read_command},
        {"desc", read_description},    {"events", read_events},   {"summary", read_summary},
        {"positions", read_positions}, {"totals", read_totals},
    };
    int header = choice_find(key, CHOICES(headers));

    if (header >= 0) {
        headers[header].read(reader);
    }
}

static void read_keyed_line(Reader *reader, char *line)
{
    char *end = line;

    while (g_ascii_islower(*end)) {
        end++;
    }
    char separator = *end;
    if (end > line && (separator == ':' || separator == '=')) {
        *end = '\0';
        reader->cursor = end + 1;
        if (separator == ':') {
            read_header(reader, line);
            return;
        }
        reader->is_closed = FALSE;
        if (!require_events(reader) || read_assignment(reader, line)) {
            return;
        }
        *end = separator;
    }
    reader_fail(reader, "%s: '%.40s' is not a line of Callgrind's format",
                reader->profile->n_events ? "the profile is damaged" : "this is not a profile",
                line);
}

static void refuse_row(Reader *reader)
{
    reader_fail(reader, "the profile is damaged: this row is in no table");
}

static void read_line(Reader *reader, char *line, gsize length)
{
    reader->line_number++;
    if (G_UNLIKELY(memchr(line, '\0', length))) {
        reader_fail(reader, "this is a binary file, not a profile; unpack it if it is compressed");
        return;
    }
    if (G_UNLIKELY(length > MAX_LINE_BYTES)) {
        reader_fail(reader, "the line is longer than the limit of %d MiB", MAX_LINE_MIB);
        return;
    }
    while (length > 0 && g_ascii_isspace(line[length - 1])) {
        length--;
    }
    line[length] = '\0';
    if (reader->line_number == 1 && g_str_has_prefix(line, BYTE_ORDER_MARK)) {
        line += strlen(BYTE_ORDER_MARK);
    }
    reader->cursor = line;
    if (!reader_has_more(reader)) {
        return;
    }

    line = reader->cursor;
    if (g_ascii_isdigit(*line) || *line == '+' || *line == '-' || *line == '*') {
        reader->is_closed = FALSE;
        if (require_events(reader)) {
            read_cost_line(reader);
        }
    } else if (reader->in_call) {
        reader_fail(reader, "the cost of the calls= before this line is missing");
    } else if (*line != '#') {
        read_keyed_line(reader, line);
    } else if ((line[1] == '=' || line[1] == '+') && reader->format > 1) {
        reader->cursor += 2;
        (line[1] == '+' ? read_stack : reader->read_row)(reader);
    } else if (g_str_has_prefix(line, RECORD_PREFIX)) {
        reader->cursor += strlen(RECORD_PREFIX);
        read_record(reader);
    }
}

static void fail_truncated(Reader *reader)
{
    g_clear_error(&reader->error);
    reader_fail(reader, "the profile is truncated: it ends without its %s line; record it again",
                reader->is_callgrind ? "totals:" : "summary:");
}

static void read_lines(Reader *reader, FILE *stream)
{
    g_autoptr(GString) buffer = g_string_new(NULL);

    while (!reader->error && buffer->len <= MAX_LINE_BYTES) {
        gsize kept = buffer->len;
        g_string_set_size(buffer, kept + READ_BYTES);
        g_string_set_size(buffer, kept + fread(buffer->str + kept, 1, READ_BYTES, stream));
        if (ferror(stream)) {
            fail(&reader->error, "cannot read %s: %s", reader->profile->path, g_strerror(errno));
        }
        if (buffer->len == kept) {
            break;
        }
        char *line = buffer->str;
        char *limit = buffer->str + buffer->len;
        for (char *end; !reader->error && (end = memchr(line, '\n', limit - line));
             line = end + 1) {
            read_line(reader, line, end - line);
        }
        g_string_erase(buffer, 0, line - buffer->str);
    }
    if (buffer->len > 0 && !reader->error) {
        gboolean is_cut = reader->profile->n_events > 0 && buffer->len <= MAX_LINE_BYTES;
        read_line(reader, buffer->str, buffer->len);
        if (reader->error && is_cut) {
            fail_truncated(reader); /* the real cause of whatever was wrong with half a line */
        }
    }
}

/*
 * Only our own files promise a closing line, but Callgrind writes one too. Other writers' summaries
 * can exceed their rows, and so say nothing.
 */
static void warn_if_short(Reader *reader)
{
    Profile *profile = reader->profile;

    if (g_str_has_prefix(profile->creator, "callgrind-")) {
        profile_warn(profile, "%s may be truncated: it has no totals: line", profile->path);
    }
}

static void check_end(Reader *reader)
{
    const Profile *profile = reader->profile;

    if (reader->error || reader->is_closed) {
        return;
    }
    if (reader->line_number == 0) {
        reader_fail(reader, "the file is empty");
    } else if (profile->n_events > 0 && profile->format == 0 && !reader->in_call) {
        warn_if_short(reader);
    } else if (reader->is_callgrind || profile->n_events > 0) {
        fail_truncated(reader);
    } else {
        reader_fail(reader, "this is not a profile: it has no events: line");
    }
}

Profile *profile_read_stream(FILE *stream, const char *name, ReadFlags flags, GError **error)
{
    g_autoptr(Profile) profile = profile_new(name);
    const char *unknown = profile_intern(profile, NAME_UNKNOWN);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GPtrArray) translator = g_ptr_array_new();
    Reader reader = {
        .profile = profile,
        .labels = labels,
        .paths = paths,
        .translator = translator,
        .flags = flags,
        .read_row = refuse_row,
        .n_positions = 1,
        .address_position = -1,
        .functions_by_name = g_hash_table_new(NULL, NULL),
        .object = unknown,
        .function_file = unknown,
        .file = unknown,
    };

    for (guint i = 0; i < SPACE_COUNT; i++) {
        reader.names[i] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }
    read_lines(&reader, stream);
    check_end(&reader);
    for (guint i = 0; i < SPACE_COUNT; i++) {
        g_hash_table_unref(reader.names[i]);
    }
    g_hash_table_unref(reader.functions_by_name);

    if (reader.error) {
        g_propagate_error(error, reader.error);
        return NULL;
    }
    if (reader.format == 1) {
        migrate_finish(&reader);
    }
    profile_finish(profile);
    return g_steal_pointer(&profile);
}

Profile *profile_read(const char *path, ReadFlags flags, GError **error)
{
    FILE *stream = fopen(path, "re");

    if (!stream) {
        fail(error, "cannot open %s: %s", path, g_strerror(errno));
        return NULL;
    }
    Profile *profile = is_perf_data(fileno(stream))
                           ? profile_read_perf(path, error)
                           : profile_read_stream(stream, path, flags, error);
    fclose(stream);
    return profile;
}

Profile *profile_read_all(const char *const *paths, ReadFlags flags, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free);

    for (; *paths; paths++) {
        Profile *part = profile_read(*paths, flags, error);
        if (!part) {
            return NULL;
        }
        g_ptr_array_add(parts, part);
    }
    return parts->len == 1 ? g_ptr_array_steal_index(parts, 0) : profile_sum(parts, error);
}
