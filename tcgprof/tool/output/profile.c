/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/profile.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_threadstate.h"

#include "base/names.h"
#include "base/notes.h"
#include "base/options.h"
#include "base/version.h"
#include "count/drain.h"
#include "count/thread.h"
#include "count/totals.h"
#include "output/body.h"
#include "output/guest.h"
#include "output/ops.h"
#include "output/threads.h"
#include "qemu/landmarks/kinds.h"
#include "qemu/program.h"
#include "repeat/audit/verdict.h"
#include "valgrind/core.h"
#include "valgrind/threads.h"

static void write_caches(Writer *writer)
{
    static const HChar *const names[CACHE_KINDS] = {"I1", "D1", "LL"};

    for (UInt kind = 0; kind < CACHE_KINDS; kind++) {
        const CacheGeometry *cache = &options.caches[kind];

        if (options.cache_sim) {
            file_printf(writer->file, "desc: %s cache: %u B, %u B, %u-way associative\n",
                        names[kind], cache->size_bytes, cache->line_bytes, cache->ways);
        } else {
            file_printf(writer->file, "desc: %s cache: not simulated\n", names[kind]);
        }
    }
}

static void write_command(Writer *writer)
{
    file_text(writer->file, VG_(args_the_exename));
    for (Word i = 0; i < array_size(VG_(args_for_client)); i++) {
        const HChar *argument = list_at(VG_(args_for_client), i);

        file_put(writer->file, " ");
        file_text(writer->file, argument[0] ? argument : "''");
    }
}

/* QEMU's own scripts find the total by its line number, which needs five desc: lines. */
static void write_header(Writer *writer, const DumpInfo *dump, const Totals *totals)
{
    OutputFile *file = writer->file;

    file_put(file, "# callgrind format\nversion: 1\ncreator: tcgprof-" TCGPROF_VERSION "\n");
    writer_record(writer, "format %d\ncmd: ", TCGPROF_FORMAT);
    write_command(writer);
    file_printf(file, "\npart: %u\n", dump->part);
    if (writer->thread) {
        file_printf(file, "thread: %u\n", writer->thread);
    }
    write_caches(writer);
    file_printf(file, "desc: Ended: %s\ndesc: Trigger:", dump->ended);
    writer_end_text(writer, dump->trigger);
    file_printf(file, "positions: %sline\nevents:", options.dump_instr ? "instr " : "");
    writer_event_names(writer);
    file_put(file, "\nsummary:");
    writer_costs(writer, totals->all);
    file_put(file, "\n");
}

static void write_noise(void *writer, const HChar *kind, ULong count, const HChar *text)
{
    writer_record(writer, "noise %s %llu", kind, count);
    writer_end_text(writer, text);
}

static void write_setup(void *writer, const HChar *key, const HChar *text)
{
    writer_record(writer, "setup %s", key);
    writer_end_text(writer, text);
}

static void write_run(Writer *writer, const DumpInfo *dump)
{
    writer_record(writer, "ended %s\n", dump->ended);
    if (notes_incomplete()) {
        writer_record(writer, "incomplete");
        writer_end_text(writer, notes_incomplete());
    }
    for (Word i = 0; i < array_size(notes_warnings()); i++) {
        writer_record(writer, "warning");
        writer_end_text(writer, list_at(notes_warnings(), i));
    }
    writer_record(writer, "deterministic %s\n", options_deterministic_name());
    writer_record(writer, "reproducible %s\n", verdict_reproducible() ? "yes" : "no");
    verdict_each_noise(write_noise, writer);
    verdict_each_setup(write_setup, writer);
}

static void write_process(Writer *writer, const DumpInfo *dump)
{
    writer_start(writer, "program");
    writer_end_text(writer, program_name());
    writer_record(writer, "process %s %u %s\n", dump->process, threads_born(), dump->ended);
    if (dump->part > 1 || !writer->holds_process) {
        writer_record(writer, "continues\n");
    }
    if (options.detail) {
        writer_start(writer, "arguments ");
        write_command(writer);
        file_put(writer->file, "\n");
    }
}

/* So that a kind that was not recorded is not mistaken for one that cost nothing. */
static void write_cause_kinds(Writer *writer)
{
    for (CauseKind *const *kind = cause_kinds; options.causes && *kind; kind++) {
        writer_record(writer, "causes %s %s", (*kind)->name, (*kind)->lack ? "no" : "yes\n");
        if ((*kind)->lack) {
            writer_end_text(writer, (*kind)->lack);
        }
    }
}

static Bool write_file(Writer *writer, const HChar *path, const DumpInfo *dump)
{
    XArray *lines = body_gather(writer);
    Totals totals = {0};

    totals_sum(&totals, writer->thread);
    writer_declare(writer, function_root());
    thread_records_declare(writer);
    op_records_declare(writer);
    writer_number_functions(writer);

    writer->file = file_open(path);
    write_header(writer, dump, &totals);
    body_write(writer, lines);
    file_put(writer->file, "\n");
    write_run(writer, dump);
    write_cause_kinds(writer);
    body_write_inlined(writer, lines);
    write_process(writer, dump);
    if (program_has_tcg()) {
        guest_records_write(writer, lines);
    }
    thread_records_write(writer);
    file_put(writer->file, "\ntotals:");
    writer_costs(writer, totals.all);
    file_put(writer->file, "\n");
    array_free(lines);
    writer_free(writer);

    Long error = file_close(writer->file);

    if (error) {
        VG_(umsg)
        ("tcgprof: error: cannot write %s: %s.\n", path ? path : "the profile",
         core_error_text(error));
        VG_(umsg)("Make room, or choose another place with --tcgprof-out-file.\n");
        core_take_signal(VKI_SIGXFSZ, NULL);
    }
    return !error;
}

/* By thread, as in PlaceKey. At least one is set. */
static Bool *find_threads(void)
{
    Bool *has_cost = VG_(calloc)("tcgprof.threads", VG_N_THREADS, sizeof(Bool));
    Bool any = False;

    for (Word i = 0; i < array_size(totals_by_thread()); i++) {
        const Totals *totals = VG_(indexXA)(totals_by_thread(), i);

        if (!cost_is_zero(totals->all)) {
            has_cost[totals->thread.file] = any = True;
        }
    }
    has_cost[options.separate_threads] |= !any;
    return has_cost;
}

Bool profile_write(const HChar *path, const DumpInfo *dump, XArray **written)
{
    drain_all();
    kinds_check_inlined();

    Bool *has_cost = find_threads();
    Bool is_first = True;
    Bool succeeded = True;

    for (UInt thread = 0; succeeded && thread < VG_N_THREADS; thread++) {
        if (has_cost[thread]) {
            const HChar *name = path && thread ? name_printf("%s-%02u", path, thread) : path;
            Writer writer = {.thread = thread, .holds_process = is_first};

            succeeded = write_file(&writer, name, dump);
            is_first = False;
            if (succeeded && name) {
                list_add(written, name);
            }
        }
    }
    VG_(free)(has_cost);
    return succeeded;
}
