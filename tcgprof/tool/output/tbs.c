/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/tbs.h"

#include "output/ops.h"
#include "qemu/tb-record.h"

static Int order_records(const void *a, const void *b)
{
    const TbRecord *left = *(const TbRecord *const *)a;
    const TbRecord *right = *(const TbRecord *const *)b;
    const PlaceKey *first = &left->start->key;
    const PlaceKey *second = &right->start->key;

    if (first->function != second->function) {
        return ORDER(first->function->output_id, second->function->output_id);
    }
    if (first->file != second->file) {
        return VG_(strcmp)(first->file, second->file);
    }
    if (first->address != second->address) {
        return ORDER(first->address, second->address);
    }
    if (left->insn_count != right->insn_count) {
        return ORDER(left->insn_count, right->insn_count);
    }
    return ORDER(2 * left->guest_bytes + first->mode, 2 * right->guest_bytes + second->mode);
}

static Bool has_run(const HostCode *code)
{
    const HostInsn *insn = code->insns;

    while (insn && !insn->count) {
        insn = insn->next;
    }
    return insn != NULL;
}

static void write_host_code(Writer *writer, UInt id, const TbRecord *record, const HostCode *code)
{
    UInt offset = 0;

    writer_record(writer, "host-code %u 0x%lx ", id, code->address);
    for (UInt i = 0; i < code->size; i++) {
        file_hex(writer->file, code->bytes[i], 2);
    }
    file_put(writer->file, "\n");
    for (UInt i = 0; i < record->insn_count; i++) {
        writer_start(writer, "host-row");
        writer_number(writer, offset);
        writer_address(writer, code->rows[i].address);
        file_put(writer->file, "\n");
        offset = code->rows[i].host_end;
    }
    writer_record(writer, "host-row %u -\n", offset);
    op_records_write_host_code(writer, code);
    for (const HostInsn *insn = code->insns; insn; insn = insn->next) {
        if (insn->count) {
            writer_start(writer, "host-insn");
            writer_number(writer, insn->offset);
            writer_word(writer, part_name(insn->part));
            writer_number(writer, insn->count);
            writer_number(writer, insn->callee ? insn->callee->output_id : 0);
            file_put(writer->file, "\n");
            op_records_write_host_insn(writer, code, insn);
        }
    }
}

static void write_tb(Writer *writer, UInt id, const TbRecord *record)
{
    const PlaceKey *key = &record->start->key;
    const TbCounts *counts = &record->counts;

    /* A dump in the middle of a TB leaves its entry in one file and its exit in the next. */
    ULong chained = (Long)counts->chained < 0 ? 0 : MIN(counts->chained, counts->executions);
    ULong looked_up = MIN(counts->looked_up, counts->executions - chained);

    writer_record(writer, "block %u %u %u 0x%llx %u %u %u %llu %llu %llu %llu %llu %llu\n", id,
                  key->function->output_id, writer_source_id(writer, key->file), key->address,
                  record->insn_count, record->guest_bytes, record->host_bytes, counts->translations,
                  counts->executions, chained, looked_up, counts->executions - chained - looked_up,
                  counts->cost);
    for (Word i = 0; i < array_size(record->host_code); i++) {
        if (has_run(list_at(record->host_code, i))) {
            write_host_code(writer, id, record, list_at(record->host_code, i));
        }
    }
}

void tb_records_write(Writer *writer)
{
    XArray *records = NULL;

    for (Word i = 0; i < array_size(tb_records()); i++) {
        const TbRecord *record = list_at(tb_records(), i);
        const PlaceKey *key = &record->start->key;

        if (record->counts.cost && key->function->output_id &&
            writer_source_id(writer, key->file)) {
            list_add(&records, record);
        }
    }
    array_sort(records, order_records);
    for (Word i = 0; i < array_size(records); i++) {
        write_tb(writer, i + 1, list_at(records, i));
    }
    array_free(records);
    if (tb_records_dropped_code()) {
        writer_record(writer, "host-code-dropped %llu\n", tb_records_dropped_code());
    }
}
