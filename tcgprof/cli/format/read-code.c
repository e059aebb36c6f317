/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records about guest instructions, TBs and their host code. */
#include "format/reader.h"

#include <string.h>

static void read_guest_insn(Reader *reader)
{
    GuestInsn insn = {.program = reader->scope.program};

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
    GuestInsn *insn = reader_last_insn(reader);

    if (insn) {
        insn->bytes = take_text(reader);
    }
}

static void read_guest_time(Reader *reader)
{
    GuestInsn *insn = reader_last_insn(reader);

    if (insn) {
        insn->time = take_count(reader);
        insn->helper_time = take_count(reader);
    }
}

/* An index that counts from 1, and is at most `count`; or 0 after a failure. */
static guint take_index(Reader *reader, guint count, const char *kind)
{
    guint64 index = take_number(reader);

    if (index == 0 || index > count) {
        reader_fail(reader, "%s %" G_GUINT64_FORMAT " is used before it is defined", kind, index);
        return 0;
    }
    return index;
}

static void read_guest_code(Reader *reader)
{
    reader->scope.guest = take_optional_function(reader);
    guint64 insn = take_number(reader);

    if (insn > reader->profile->guest_insns->len) {
        reader_fail(reader, "guest-insn %" G_GUINT64_FORMAT " is used before it is defined", insn);
    }
    reader->scope.insn = reader->error ? 0 : insn;
}

static void read_tb(Reader *reader)
{
    Tb tb = {0};
    Count *const counts[] = {
        &tb.insns,   &tb.guest_bytes, &tb.host_bytes, &tb.translations, &tb.executions,
        &tb.chained, &tb.lookup,      &tb.main_loop,  &tb.ir,
    };

    take_next_id(reader, reader->profile->tbs, "block");
    tb.function = take_function(reader);
    tb.file = take_file(reader);
    tb.address = take_number(reader);
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        *counts[i] = take_count(reader);
    }
    profile_add_tb(reader->profile, &tb);
}

static void read_host_code(Reader *reader)
{
    Tb *tb = reader_item(reader, reader->profile->tbs, take_number(reader), "block");
    HostCode *code = profile_add_host_code(reader->profile, tb, take_number(reader));

    for (const char *hex = take_word(reader); *hex; hex += 2) {
        if (!g_ascii_isxdigit(hex[0]) || !g_ascii_isxdigit(hex[1])) {
            reader_fail(reader, "the host code is not pairs of hexadecimal digits");
            return;
        }
        guint8 byte = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
        g_byte_array_append(code->bytes, &byte, 1);
    }
}

static HostCode *last_host_code(Reader *reader)
{
    const GPtrArray *all = reader->profile->host_code;

    if (all->len == 0) {
        reader_fail(reader, "this record comes before any host-code");
        return NULL;
    }
    return all->pdata[all->len - 1];
}

static void read_host_row(Reader *reader)
{
    HostCode *code = last_host_code(reader);
    HostRow row = {.offset = take_number(reader)};

    row.is_end = reader_has_more(reader) && *reader->cursor == '-';
    row.address = row.is_end ? 0 : take_number(reader);
    if (code) {
        g_array_append_val(code->rows, row);
    }
}

static void read_host_insn(Reader *reader)
{
    HostCode *code = last_host_code(reader);
    HostInsn insn = {0};

    insn.offset = take_number(reader);
    insn.part = take_choice(reader, CHOICES(part_names));
    insn.count = take_count(reader);
    insn.callee = take_optional_function(reader);
    if (code) {
        g_array_append_val(code->insns, insn);
    }
}

static void read_host_code_dropped(Reader *reader)
{
    reader->profile->host_code_dropped = take_count(reader);
}

static void read_host_op(Reader *reader)
{
    HostCode *code = last_host_code(reader);
    HostOp op = {.offset = take_number(reader)};

    if (code) {
        op.row = take_index(reader, code->rows->len, "host-row") - 1;
        op.text = take_text(reader);
        g_array_append_val(code->ops, op);
    }
}

static HostInsn *last_host_insn(Reader *reader, const HostCode *code)
{
    if (!code || code->insns->len == 0) {
        reader_fail(reader, "this record comes before any host-insn");
        return NULL;
    }
    return &g_array_index(code->insns, HostInsn, code->insns->len - 1);
}

static void read_host_role(Reader *reader)
{
    const HostCode *code = last_host_code(reader);
    HostInsn *insn = last_host_insn(reader, code);

    if (insn) {
        insn->role = take_choice(reader, CHOICES(role_names));
        insn->op = take_index(reader, code->ops->len, "host-op");
    }
}

static void read_host_field(Reader *reader)
{
    HostInsn *insn = last_host_insn(reader, last_host_code(reader));

    if (insn) {
        insn->field = take_text(reader);
    }
}

const RecordReader code_records[] = {
    {"guest-insn", read_guest_insn},
    {"guest-bytes", read_guest_bytes},
    {"guest-time", read_guest_time},
    {"guest-code", read_guest_code},
    {"block", read_tb},
    {"host-insn", read_host_insn},
    {"host-role", read_host_role},
    {"host-op", read_host_op},
    {"host-field", read_host_field},
    {"host-row", read_host_row},
    {"host-code", read_host_code},
    {"host-code-dropped", read_host_code_dropped},
    {0},
};
