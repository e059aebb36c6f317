/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/tb-record.h"

#include "base/table.h"

#define HOST_CODE_BOUND_BYTES (16 << 20)

static SizeT kept_bytes;
static ULong dropped;

const HChar *part_name(TbPart part)
{
    static const HChar *const names[] = {"other", "body", "entry", "exit"};

    return names[part];
}

static Word records_differ(const void *a, const void *b)
{
    const TbRecord *left = a;
    const TbRecord *right = b;

    return left->start != right->start || left->insn_count != right->insn_count ||
           left->guest_bytes != right->guest_bytes;
}

static Table records = {.differ = records_differ};

TbRecord *tb_record_for(const Place *start, const TbContents *contents)
{
    TbRecord wanted = {
        .node.key = (UWord)start,
        .start = start,
        .insn_count = contents->insn_count,
        .guest_bytes = contents->guest_bytes,
    };

    TbRecord *record = table_intern(&records, &wanted, sizeof wanted, 0);

    record->host_bytes = contents->host_bytes;
    return record;
}

HostCode *tb_record_keep_code(TbRecord *record, const TbContents *contents)
{
    SizeT rows_bytes = contents->insn_count * sizeof(HostRow);

    if (dropped || kept_bytes + contents->host_bytes > HOST_CODE_BOUND_BYTES) {
        dropped++;
        return NULL;
    }
    kept_bytes += contents->host_bytes;

    HostCode *code =
        VG_(malloc)("tcgprof.host-code", sizeof *code + rows_bytes + contents->host_bytes);

    *code = (HostCode){.address = contents->code,
                       .bytes = (UChar *)code->rows + rows_bytes,
                       .size = contents->host_bytes};
    VG_(memcpy)(code->bytes, (const void *)code->address, code->size);
    list_add(&record->host_code, code);
    return code;
}

HostInsn *tb_record_host_insn(HostCode *code, UInt offset)
{
    if (code->latest && code->latest->offset == offset) {
        return code->latest;
    }

    HostInsn **link =
        code->latest && code->latest->offset < offset ? &code->latest->next : &code->insns;

    while (*link && (*link)->offset < offset) {
        link = &(*link)->next;
    }
    if (!*link || (*link)->offset != offset) {
        HostInsn *insn = VG_(perm_malloc)(sizeof *insn, vg_alignof(HostInsn));

        *insn = (HostInsn){.next = *link, .offset = offset};
        *link = insn;
    }
    return code->latest = *link;
}

const XArray *tb_records(void)
{
    return records.all;
}

ULong tb_records_dropped_code(void)
{
    return dropped;
}

void tb_records_zero(void)
{
    for (Word i = 0; i < array_size(records.all); i++) {
        TbRecord *record = list_at(records.all, i);

        record->counts = (TbCounts){0};
        for (Word j = 0; j < array_size(record->host_code); j++) {
            const HostCode *code = list_at(record->host_code, j);

            for (HostInsn *insn = code->insns; insn; insn = insn->next) {
                insn->count = 0;
            }
        }
    }
}
