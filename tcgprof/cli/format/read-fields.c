/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Taking a line of a profile apart. */
#include "format/reader.h"

#include <string.h>

#include "base/error.h"

#define SAFE_DIGITS 16

void reader_fail(Reader *reader, const char *format, ...)
{
    va_list arguments;

    if (reader->error) {
        return;
    }
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail(&reader->error, "%s:%" G_GUINT64_FORMAT ": %s", reader->profile->path,
         MAX(reader->line_number, 1), message);
}

gboolean reader_has_more(Reader *reader)
{
    while (*reader->cursor == ' ' || *reader->cursor == '\t') {
        reader->cursor++;
    }
    return *reader->cursor != '\0';
}

static G_GNUC_NO_INLINE guint64 take_any_number(Reader *reader)
{
    reader_has_more(reader);

    char *p = reader->cursor;
    char *digits = p;
    guint64 value = 0;
    gboolean overflow = FALSE;

    if (p[0] == '0' && p[1] == 'x') {
        for (p = digits += 2; g_ascii_isxdigit(*p); p++) {
            overflow |= value >> 60 != 0;
            value = value << 4 | (guint)(*p <= '9' ? *p - '0' : (*p | 0x20) - 'a' + 10);
        }
    } else {
        for (; *p >= '0' && *p <= '9'; p++) {
            overflow |= __builtin_mul_overflow(value, 10, &value);
            overflow |= __builtin_add_overflow(value, *p - '0', &value);
        }
    }
    if (G_UNLIKELY(p == digits && *reader->cursor == '\0')) {
        reader_fail(reader, "the line ends where a number should be");
    } else if (G_UNLIKELY(p == digits || (*p != ' ' && *p != '\0' && *p != '\t' && *p != ')'))) {
        reader_fail(reader, "'%.40s' is not a whole number of 0 or more", take_word(reader));
    } else if (G_UNLIKELY(overflow)) {
        reader_fail(reader, "the number %.40s overflows 64 bits", take_word(reader));
    } else {
        reader->cursor = p;
    }
    return reader->error ? 0 : value;
}

static inline guint hex_digit(char character)
{
    guint digit = (guint)character - '0';
    guint letter = (guint)character - 'a';

    return digit < 10 ? digit : letter < 6 ? letter + 10 : G_MAXUINT;
}

/* Most of a profile is numbers as the tool writes them, too short to overflow. */
guint64 take_number(Reader *reader)
{
    char *digits = reader->cursor + (*reader->cursor == ' ');
    gboolean is_hex = digits[0] == '0' && digits[1] == 'x';
    char *p = digits += is_hex ? 2 : 0;
    guint64 value = 0;

    if (is_hex) {
        for (guint digit; (digit = hex_digit(*p)) < 16; p++) {
            value = value << 4 | digit;
        }
    } else {
        for (guint digit; (digit = (guint)*p - '0') < 10; p++) {
            value = value * 10 + digit;
        }
    }
    if (p == digits || p - digits > SAFE_DIGITS || (*p != ' ' && *p != '\0') || reader->error) {
        return take_any_number(reader);
    }
    reader->cursor = p;
    return value;
}

Count take_count(Reader *reader)
{
    guint64 count = take_number(reader);

    if (G_UNLIKELY(count > COUNT_MAX)) {
        reader_fail(reader, "the count %" G_GUINT64_FORMAT " overflows the limit of 2^63 - 1",
                    count);
        return 0;
    }
    return count;
}

void take_costs(Reader *reader, Count *costs)
{
    guint n_events = reader->profile->n_events;

    for (guint i = 0; i < n_events; i++) {
        costs[i] = 0;
        if (!reader_has_more(reader)) {
            continue;
        }
        if (*reader->cursor == '.') { /* Cachegrind's zero */
            reader->cursor++;
        } else {
            costs[i] = take_count(reader);
        }
    }
    if (G_UNLIKELY(reader_has_more(reader))) {
        reader_fail(reader, "there are more counts than the %u events", n_events);
    }
}

const char *take_word(Reader *reader)
{
    reader_has_more(reader);

    char *word = reader->cursor;
    reader->cursor += strcspn(word, " \t");
    if (*reader->cursor) {
        *reader->cursor++ = '\0';
    }
    return word;
}

const char *take_text(Reader *reader)
{
    reader_has_more(reader);

    const char *text = profile_intern(reader->profile, reader->cursor);
    reader->cursor += strlen(reader->cursor);
    return text;
}

Name *reader_define(Reader *reader, NameSpace space, guint64 id)
{
    Name *page = g_hash_table_lookup(reader->names[space], GSIZE_TO_POINTER(id / NAMES_IN_PAGE));

    if (!page) {
        page = g_new0(Name, NAMES_IN_PAGE);
        g_hash_table_insert(reader->names[space], GSIZE_TO_POINTER(id / NAMES_IN_PAGE), page);
    }
    page[id % NAMES_IN_PAGE] = (Name){0};
    return &page[id % NAMES_IN_PAGE];
}

Name *reader_name(Reader *reader, NameSpace space, guint64 id)
{
    static const char *const kinds[SPACE_COUNT] = {"object", "file", "function"};
    Name *page = g_hash_table_lookup(reader->names[space], GSIZE_TO_POINTER(id / NAMES_IN_PAGE));
    Name *name = page && page[id % NAMES_IN_PAGE].text ? &page[id % NAMES_IN_PAGE] : NULL;

    if (!name) {
        reader_fail(reader, "%s (%" G_GUINT64_FORMAT ") is used before it is defined", kinds[space],
                    id);
    }
    return name;
}

guint take_choice(Reader *reader, Choices choices)
{
    const char *word = take_word(reader);
    int choice = choice_find(word, choices);

    if (choice < 0) {
        reader_fail(reader, "'%.40s' is not a value that this record can have", word);
    }
    return MAX(choice, 0);
}

const char *take_interned_word(Reader *reader)
{
    const char *word = take_word(reader);

    if (*word == '\0') {
        reader_fail(reader, "the record ends too soon");
    }
    return profile_intern(reader->profile, word);
}

static Function *function_of(Reader *reader, guint64 id)
{
    const Name *name = reader_name(reader, SPACE_FUNCTION, id);

    if (name && !name->function) {
        reader_fail(reader, "function (%" G_GUINT64_FORMAT ") is only the target of a jump", id);
    }
    return name ? name->function : NULL;
}

Function *take_function(Reader *reader)
{
    return function_of(reader, take_number(reader));
}

Function *take_optional_function(Reader *reader)
{
    guint64 id = take_number(reader);

    return id ? function_of(reader, id) : NULL;
}

const char *take_file(Reader *reader)
{
    const Name *name = reader_name(reader, SPACE_FILE, take_number(reader));

    return name ? name->text : NULL;
}

void take_all_costs(Reader *reader, Count *costs)
{
    for (guint i = 0; i < reader->profile->n_events; i++) {
        costs[i] = take_count(reader);
    }
}

gpointer reader_item(Reader *reader, const GPtrArray *items, guint64 id, const char *kind)
{
    if (id == 0 || id > items->len) {
        reader_fail(reader, "%s %" G_GUINT64_FORMAT " is used before it is defined", kind, id);
        return NULL;
    }
    return items->pdata[id - 1];
}

void take_next_id(Reader *reader, const GPtrArray *items, const char *kind)
{
    if (take_number(reader) != (guint64)items->len + 1) {
        reader_fail(reader, "%s %u should come next", kind, items->len + 1);
    }
}

Ending take_ending(Reader *reader, guint *code)
{
    Ending ending = take_choice(reader, CHOICES(ending_names));
    Count number = ending == ENDING_EXIT || ending == ENDING_SIGNAL ? take_count(reader) : 0;

    *code = MIN(number, G_MAXINT);
    return ending;
}

gint32 take_offset(Reader *reader)
{
    gboolean is_negative = reader_has_more(reader) && *reader->cursor == '-';

    reader->cursor += is_negative;
    Count distance = take_count(reader);
    return (gint32)MIN(distance, G_MAXINT32) * (is_negative ? -1 : 1);
}

GuestInsn *reader_last_insn(Reader *reader)
{
    GArray *insns = reader->profile->guest_insns;

    if (insns->len == 0) {
        reader_fail(reader, "this record comes before any guest-insn");
        return NULL;
    }
    return &g_array_index(insns, GuestInsn, insns->len - 1);
}

void reader_check_costs(Reader *reader, Count *sum, const Count *costs)
{
    const Profile *profile = reader->profile;

    costs_add(sum, costs, profile->n_events);
    for (guint i = 0; i < profile->n_events; i++) {
        if (G_UNLIKELY(sum[i] > profile->totals[i])) {
            reader_fail(reader,
                        "the profile is damaged: with this line its records have more %s than the "
                        "total, %" G_GUINT64_FORMAT "; record it again",
                        profile->events[i], profile->totals[i]);
        }
    }
}

void reader_add_ir(Reader *reader, RecordKind kind, const Dimensions *at, Count calls, Count ir)
{
    Record *record = profile_add_record(reader->profile, kind, at);

    record->calls = calls;
    record->costs[0] = ir;
    reader_check_costs(reader, (Count[PROFILE_MAX_EVENTS]){0}, record->costs);
}
