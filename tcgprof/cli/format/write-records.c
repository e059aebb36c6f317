/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The `# tcgprof:` records. */
#include "format/op-records.h"

static void put_texts(Writer *writer, const char *kind, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++) {
        RECORD(writer, "%s %s\n", kind, (const char *)texts->pdata[i]);
    }
}

static void put_run_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    if (profile->process) {
        RECORD(writer, "process %s\n", profile->process);
    }
    if (profile->ending == ENDING_EXIT || profile->ending == ENDING_SIGNAL) {
        RECORD(writer, "ended %s %u\n", ending_names[profile->ending], profile->ending_code);
    } else if (profile->ending != ENDING_UNKNOWN) {
        RECORD(writer, "ended %s\n", ending_names[profile->ending]);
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
}

static void put_tree(Writer *writer, const char *record, const GPtrArray *tree)
{
    FOREACH (const Context, context, tree) {
        RECORD(writer, "%s %u %u %u %s %" PRIu64, record, context->index + 1,
               context->parent ? context->parent->index + 1 : 0,
               function_id(writer, context->function), phase_names[context->phase], context->calls);
        put_costs(writer, context->self, "\n");
    }
}

static void put_context_records(Writer *writer)
{
    const Profile *profile = writer->profile;

    put_tree(writer, "context", profile->contexts);
    put_tree(writer, "translator-context", profile->translator);
    if (profile->contexts_merged_at) {
        RECORD(writer, "contexts-merged %" PRIu64 "\n", profile->contexts_merged_at);
    }
    FOREACH_ITEM (const Inlined, inlined, profile->inlined) {
        RECORD(writer, "inline %u", function_id(writer, inlined->function));
        put_costs(writer, inlined->self, " ");
        PUT(writer, "%s\n", inlined->name);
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
    for (Phase phase = 0; profile->has_phases && phase < PHASE_COUNT; phase++) {
        RECORD(writer, "phase %s", phase_names[phase]);
        put_costs(writer, profile->phases[phase], "\n");
    }
    FOREACH (const Function, function, functions) {
        if (function->is_helper) {
            RECORD(writer, "helper %u\n", function_id(writer, function));
        }
        if (function->translated_tbs || function->translation_ir) {
            RECORD(writer, "translated %u %" PRIu64 " %" PRIu64 "\n", function_id(writer, function),
                   function->translated_tbs, function->translation_ir);
        }
        if (function->privilege) {
            RECORD(writer, "privilege %u %s\n", function_id(writer, function),
                   privilege_names[function->privilege]);
        }
    }
}

static void put_causes(Writer *writer)
{
    FOREACH_ITEM (const CauseKind, kind, writer->profile->cause_kinds) {
        RECORD(writer, "causes %s %s%s\n", kind->name, kind->lack ? "no " : "yes",
               kind->lack ? kind->lack : "");
    }
    FOREACH_ITEM (const CauseCell, cause, writer->profile->causes) {
        RECORD(writer, "cause %s %u %" PRIu64 " %" PRIu64 " %s\n", cause->kind,
               function_id(writer, cause->function), cause->calls, cause->ir, cause->label);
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
    }
    FOREACH_ITEM (const GuestInsn, insn, profile->guest_insns) {
        RECORD(writer, "guest-insn %u %u 0x%" PRIx64 " %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
               function_id(writer, insn->function), file_id(writer, insn->file), insn->address,
               part_names[insn->part], insn->is_thumb ? "thumb" : "-", insn->executions, insn->ir,
               insn->helper_ir);
        if (insn->bytes) {
            RECORD(writer, "guest-bytes %s\n", insn->bytes);
        }
        put_guest_ops(writer, insn);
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
    put_host_ops(writer, code);
    for (guint i = 0; i < code->insns->len; i++) {
        const HostInsn *insn = &g_array_index(code->insns, HostInsn, i);
        RECORD(writer, "host-insn %" PRIu64 " %s %" PRIu64 " %u\n", insn->offset,
               part_names[insn->part], insn->count, function_id(writer, insn->callee));
        put_host_insn_use(writer, code, i);
    }
}

void put_records(Writer *writer, const GPtrArray *functions)
{
    const Profile *profile = writer->profile;

    put_run_records(writer);
    put_context_records(writer);
    put_qemu_records(writer, functions);
    put_causes(writer);
    put_op_totals(writer);
    put_guest_records(writer);
    for (guint i = 0; i < profile->host_code->len; i++) {
        put_host_code(writer, profile->host_code->pdata[i]);
    }
    if (profile->host_code_dropped) {
        RECORD(writer, "host-code-dropped %" PRIu64 "\n", profile->host_code_dropped);
    }
}
