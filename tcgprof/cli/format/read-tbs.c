/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records about TBs and their host code. */
#include "format/reader.h"

void read_tb(Reader *reader)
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

void read_host_code(Reader *reader)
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

void read_host_row(Reader *reader)
{
    HostCode *code = last_host_code(reader);
    HostRow row = {.offset = take_number(reader)};

    row.is_end = reader_has_more(reader) && *reader->cursor == '-';
    row.address = row.is_end ? 0 : take_number(reader);
    if (code) {
        g_array_append_val(code->rows, row);
    }
}

void read_host_insn(Reader *reader)
{
    HostCode *code = last_host_code(reader);
    HostInsn insn;

    insn.offset = take_number(reader);
    insn.part = take_choice(reader, CHOICES(part_names));
    insn.count = take_count(reader);
    insn.callee = take_optional_function(reader);
    if (code) {
        g_array_append_val(code->insns, insn);
    }
}

void read_host_code_dropped(Reader *reader)
{
    reader->profile->host_code_dropped = take_count(reader);
}
