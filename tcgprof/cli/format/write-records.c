/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "format/write-records.h"

#include "format/write-tables.h"

static void put_texts(Writer *writer, const char *kind, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        RECORD(writer, "%s %s\n", kind, (const char *)texts->pdata[i]);
    }
}

static void put_run_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    if (profile->ending != ENDING_UNKNOWN) {
        RECORD(writer, "ended ");
        put_ending(writer, profile->ending, profile->ending_code);
        PUT(writer, "\n");
    }
    put_texts(writer, "incomplete", profile->incomplete);
    put_texts(writer, "warning", profile->warnings);
    if (profile->deterministic) {
        RECORD(writer, "deterministic %s\n", profile->deterministic);
    }
    RECORD(writer, "reproducible %s\n", profile->reproducible ? "yes" : "no");
    FOREACH_ITEM (const Noise, noise, profile->noise) {
        RECORD(writer, "noise %s %" PRIu64 " %s\n", noise->kind, noise->count, noise->text);
    }
    FOREACH_ITEM (const Setting, setting, profile->setup) {
        RECORD(writer, "setup %s %s\n", setting->key, setting->text);
    }
    put_texts(writer, "layout", profile->layout);
    for (guint event = 0; event < profile->n_events; event++) {
        if (profile->periods[event]) {
            RECORD(writer, "sampled %s %" PRIu64 "\n", profile->events[event],
                   profile->periods[event]);
        }
    }
    if (profile->has_separate_tables) {
        RECORD(writer, "separate-tables\n");
    }
    if (profile->contexts_merged_at) {
        RECORD(writer, "contexts-merged %" PRIu64 "\n", profile->contexts_merged_at);
    }
}

static void put_qemu_records(Writer *writer, const GPtrArray *functions)
{
    const Profile *profile = writer->profile;

    if (profile->qemu) {
        RECORD(writer, "qemu %s\n", profile->qemu);
        RECORD(writer, "flushes %" PRIu64 "\n", profile->flushes);
    }
    if (profile->has_guest_stacks) {
        RECORD(writer, "guest-stacks\n");
    }
    if (profile->translated.tbs) {
        RECORD(writer, "translated-code %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
               profile->translated.tbs, profile->translated.guest_insns,
               profile->translated.host_bytes);
    }
    if (profile->has_state) {
        RECORD(writer, "ops %s %" PRIu64 "%s%s\n", profile->ops_lack ? "no" : "yes",
               profile->ops_covered, profile->ops_lack ? " " : "",
               profile->ops_lack ? profile->ops_lack : "");
    }
    FOREACH_ITEM (const CauseKind, kind, profile->cause_kinds) {
        RECORD(writer, "causes %s %s%s\n", kind->name, kind->lack ? "no " : "yes",
               kind->lack ? kind->lack : "");
    }
    FOREACH (const Function, function, functions) {
        if (function->is_helper) {
            RECORD(writer, "helper %u\n", function_id(writer, function));
        }
        if (function->privilege) {
            put_row_of(writer, "privilege %s", privilege_names[function->privilege]);
            PUT(writer, " %u\n", function_id(writer, function));
        }
    }
}

static void put_guest_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    if (profile->guest_debug_dir) {
        RECORD(writer, "guest-debug-dir %s\n", profile->guest_debug_dir);
    }
    FOREACH_ITEM (const GuestFile, file, profile->guest_files) {
        RECORD(writer, "guest-file %u %" PRIu64 " 0x%" PRIx64 " 0x%" PRIx64 "\n",
               file_id(writer, file->path), file->size, file->digest, file->bare_digest);
        if (file->outer_path) {
            RECORD(writer, "outer-path %s\n", file->outer_path);
        }
        if (file->repeated_tbs || file->repeats_are_partial) {
            RECORD(writer, "translated-again %" PRIu64 " %" PRIu64 " %s\n", file->repeated_tbs,
                   file->repeated_ir, file->repeats_are_partial ? "partial" : "whole");
        }
    }
    FOREACH_ITEM (const GuestInsn, insn, profile->guest_insns) {
        put_program(writer, insn->program);
        RECORD(writer, "guest-insn %u %u 0x%" PRIx64 " %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
               function_id(writer, insn->function), file_id(writer, insn->file), insn->address,
               part_names[insn->part], insn->is_thumb ? "thumb" : "-", insn->executions, insn->ir,
               insn->helper_ir);
        if (insn->time || insn->helper_time) {
            RECORD(writer, "guest-time %" PRIu64 " %" PRIu64 "\n", insn->time, insn->helper_time);
        }
        if (insn->bytes) {
            RECORD(writer, "guest-bytes %s\n", insn->bytes);
        }
    }
    for (guint i = 0; i < profile->tbs->len; i++) {
        const Tb *tb = profile->tbs->pdata[i];
        RECORD(writer, "block %u %u %u 0x%" PRIx64 " %" PRIu64 " %" PRIu64 " %" PRIu64, i + 1,
               function_id(writer, tb->function), file_id(writer, tb->file), tb->address, tb->insns,
               tb->guest_bytes, tb->host_bytes);
        PUT(writer, " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
            tb->translations, tb->executions, tb->chained, tb->lookup, tb->main_loop, tb->ir);
    }
}

static void put_host_code(Writer *writer, const HostCode *code)
{
    RECORD(writer, "host-code %u 0x%" PRIx64 " ", code->tb->index + 1, code->host_address);
    for (guint i = 0; i < code->bytes->len; i++) {
        PUT(writer, "%02x", code->bytes->data[i]);
    }
    PUT(writer, "\n");
    FOREACH_ITEM (const HostRow, row, code->rows) {
        if (row->is_end) {
            RECORD(writer, "host-row %" PRIu64 " -\n", row->offset);
        } else {
            RECORD(writer, "host-row %" PRIu64 " 0x%" PRIx64 "\n", row->offset, row->address);
        }
    }
    FOREACH_ITEM (const HostOp, op, code->ops) {
        RECORD(writer, "host-op %" PRIu64 " %u %s\n", op->offset, op->row + 1, op->text);
    }
    FOREACH_ITEM (const HostInsn, insn, code->insns) {
        RECORD(writer, "host-insn %" PRIu64 " %s %" PRIu64 " %u\n", insn->offset,
               part_names[insn->part], insn->count, function_id(writer, insn->callee));
        if (insn->op) {
            RECORD(writer, "host-role %s %u\n", role_names[insn->role], insn->op);
        }
        if (insn->field) {
            RECORD(writer, "host-field %s\n", insn->field);
        }
    }
}

void put_records(Writer *writer, const GPtrArray *functions)
{
    const Profile *profile = writer->profile;

    put_run_records(writer);
    put_qemu_records(writer, functions);
    put_guest_records(writer);
    put_tables(writer);
    for (guint i = 0; i < profile->host_code->len; i++) {
        put_host_code(writer, profile->host_code->pdata[i]);
    }
    if (profile->host_code_dropped) {
        RECORD(writer, "host-code-dropped %" PRIu64 "\n", profile->host_code_dropped);
    }
}
