/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/guest.h"

#include "base/options.h"
#include "output/body.h"
#include "output/ops.h"
#include "output/tbs.h"
#include "qemu/guest.h"
#include "qemu/layout.h"
#include "qemu/program.h"
#include "qemu/target.h"
#include "qemu/tb-index.h"

static void write_helpers(Writer *writer, const XArray *lines)
{
    Bool *is_helper =
        VG_(calloc)("tcgprof.helpers", array_size(writer->functions) + 1, sizeof(Bool));

    for (Word i = 0; i < array_size(lines); i++) {
        const Line *line = VG_(indexXA)(lines, i);

        if (line->edge && line->edge->is_helper) {
            is_helper[line->edge->callee->output_id] = True;
        }
    }
    for (Word id = 1; id <= array_size(writer->functions); id++) {
        if (is_helper[id]) {
            writer_record(writer, "helper %ld\n", id);
        }
    }
    VG_(free)(is_helper);
}

static void write_translations(Writer *writer)
{
    writer_record(writer, "translated-code %llu %llu %llu\n", translated_code.tbs,
                  translated_code.guest_insns, translated_code.host_bytes);
    writer_record(writer, "flushes %llu\n", tb_index_flushes());
}

static void write_layout(Writer *writer)
{
    for (Word i = 0; i < array_size(layout_facts()); i++) {
        const LayoutFact *fact = VG_(indexXA)(layout_facts(), i);

        writer_record(writer, "layout %s %s %lld\n", fact->name, fact->source, fact->value);
    }
}

static void write_privilege(Writer *writer, UInt levels, const HChar *name)
{
    Bool is_open = False;

    for (Word i = 0; i < array_size(writer->functions); i++) {
        const Function *function = list_at(writer->functions, i);

        if (target_privileges_of(function) == levels) {
            if (!is_open) {
                writer_record(writer, "privilege %s\n", name);
            }
            is_open = True;
            file_printf(writer->file, "#= %u\n", function->output_id);
        }
    }
}

static void write_guest_file(Writer *writer, UInt id, const GuestFile *file, ULong size)
{
    writer_record(writer, "guest-file %u %llu 0x%llx 0x%llx\n", id, size, file->digest,
                  file->bare_digest);
    if (file->outer_path) {
        writer_start(writer, "outer-path");
        writer_end_text(writer, file->outer_path);
    }
    if (writer->holds_process && (file->repeated_tbs || file->repeats_are_partial)) {
        writer_record(writer, "translated-again %llu %llu %s\n", file->repeated_tbs,
                      file->repeated_ir, file->repeats_are_partial ? "partial" : "whole");
    }
}

/* If a path held two files in turn, neither describes all that ran. A size of zero fits no file. */
static void write_guest_files(Writer *writer)
{
    const XArray *files = guest_files();

    if (!VG_STREQ(options.guest_debug_dir, SYSTEM_DEBUG_DIR)) {
        writer_record(writer, "guest-debug-dir");
        writer_end_text(writer, options.guest_debug_dir);
    }
    for (Word i = 0; i < array_size(files); i++) {
        const GuestFile *file = list_at(files, i);
        UInt id = writer_source_id(writer, file->name);
        ULong size = file->size;

        for (Word j = 0; j < array_size(files); j++) {
            const GuestFile *other = list_at(files, j);

            if (other->name == file->name) {
                id = j < i ? 0 : id;
                size = other->digest == file->digest ? size : 0;
            }
        }
        if (id) {
            write_guest_file(writer, id, file, size);
        }
    }
}

static void write_guest_insns(Writer *writer, const XArray *lines)
{
    ULong helper_cost = 0;

    for (Word i = 0; i < array_size(lines); i++) {
        const Line *line = VG_(indexXA)(lines, i);
        const Line *next = i + 1 < array_size(lines) ? VG_(indexXA)(lines, i + 1) : NULL;
        const Place *place = line->place;
        const PlaceKey *key = &place->key;

        if (key->function->kind != FUNCTION_TCG) {
            continue;
        }
        helper_cost += line->edge && line->edge->is_helper ? line->edge->cost[EVENT_IR] : 0;
        if ((!next || next->place != place) && (helper_cost || !cost_is_zero(place->cost))) {
            writer_record(writer, "guest-insn %u %u 0x%llx %s %s %llu %llu %llu\n",
                          key->function->output_id, writer_source_id(writer, key->file),
                          key->address, part_name(key->part), key->mode ? "thumb" : "-",
                          place->cost[EVENT_GI], place->cost[EVENT_IR], helper_cost);
            if (key->bytes) {
                writer_record(writer, "guest-bytes %s\n", key->bytes);
            }
            writer_add_guest_insn(writer, place);
            helper_cost = 0;
        }
    }
}

void guest_records_write(Writer *writer, const XArray *lines)
{
    writer_record(writer, "qemu %s\n", program_has_soft_mmu() ? "system" : "user");
    if (options.guest_stacks) {
        writer_record(writer, "guest-stacks\n");
    }
    write_layout(writer);
    write_helpers(writer, lines);
    if (writer->holds_process) {
        write_translations(writer);
    }
    write_privilege(writer, PRIVILEGE_KERNEL, "kernel");
    write_privilege(writer, PRIVILEGE_USER, "user");
    write_privilege(writer, PRIVILEGE_KERNEL | PRIVILEGE_USER, "both");
    write_guest_files(writer);
    if (options.dump_instr) {
        write_guest_insns(writer, lines);
    }
    op_records_write(writer, lines);
    if (writer->holds_process) {
        tb_records_write(writer);
    }
}
