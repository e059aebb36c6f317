/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/timeline.h"

#include "count/timeline.h"
#include "qemu/guest-process.h"
#include "qemu/target.h"
#include "qemu/vcpu.h"

static Bool is_written(const Writer *writer, const TimedCost *timed)
{
    return timed->thread.file == writer->thread && (timed->calls || !cost_is_zero(timed->cost)) &&
           !(timed->cause && timed->cause->kind->lack);
}

void timeline_records_declare(Writer *writer)
{
    timeline_costs(&writer->timed);
    for (Word i = 0; i < array_size(writer->timed.all); i++) {
        const TimedCost *timed = list_at(writer->timed.all, i);

        if (timed->guest && is_written(writer, timed)) {
            writer_declare(writer, timed->guest);
        }
    }
    for (Word i = 0; writer->holds_process && i < array_size(timeline_guest_pages()); i++) {
        writer_declare(writer, ((const GuestPage *)list_at(timeline_guest_pages(), i))->function);
    }
}

static UInt guest_id(const TimedCost *timed)
{
    return timed->guest ? timed->guest->output_id : 0;
}

static Int order_scopes(const TimedCost *a, const TimedCost *b)
{
    return a->start != b->start ? ORDER(a->start, b->start)
           : a->mark != b->mark ? VG_(strcmp)(a->mark ? a->mark : "", b->mark ? b->mark : "")
           : a->vcpu != b->vcpu ? ORDER(a->vcpu, b->vcpu)
           : a->guest_process != b->guest_process ? ORDER(a->guest_process, b->guest_process)
                                                  : ORDER(a->cause != NULL, b->cause != NULL);
}

static Int order_costs(const void *first, const void *second)
{
    const TimedCost *a = *(const TimedCost *const *)first;
    const TimedCost *b = *(const TimedCost *const *)second;

    if (order_scopes(a, b)) {
        return order_scopes(a, b);
    }
    if (a->cause) {
        return a->cause->kind != b->cause->kind
                   ? ORDER(a->cause->kind->index, b->cause->kind->index)
                   : VG_(strcmp)(a->cause->text, b->cause->text);
    }
    return a->guest != b->guest   ? ORDER(guest_id(a), guest_id(b))
           : a->phase != b->phase ? ORDER(a->phase, b->phase)
                                  : ORDER(a->privilege, b->privilege);
}

static Int order_pages(const void *first, const void *second)
{
    const GuestPage *a = *(const GuestPage *const *)first;
    const GuestPage *b = *(const GuestPage *const *)second;

    return a->guest_process != b->guest_process
               ? ORDER(a->guest_process, b->guest_process)
               : ORDER(a->function->output_id, b->function->output_id);
}

static void write_scope(Writer *writer, const HChar *kind, const HChar *text)
{
    writer_start(writer, kind);
    writer_end_text(writer, text ? text : "");
}

static void write_pages(Writer *writer)
{
    XArray *pages =
        timeline_guest_pages() ? VG_(cloneXA)("tcgprof.pages", timeline_guest_pages()) : NULL;
    UInt process = 0;

    array_sort(pages, order_pages);
    for (Word i = 0; i < array_size(pages); i++) {
        const GuestPage *page = list_at(pages, i);

        if (page->guest_process != process) {
            write_scope(writer, "guest-process", guest_process_name(process = page->guest_process));
            writer_record(writer, "guest-pages\n");
        }
        file_printf(writer->file, "#= %u\n", page->function->output_id);
    }
    array_free(pages);
}

void timeline_records_write(Writer *writer)
{
    array_sort(writer->timed.all, order_costs);
    writer_record(writer, "timeline %s %llu %llu\n", timeline_counts_gi() ? "Gi" : "Ir",
                  timeline_interval_length(), timeline_now());
    for (Word i = 0; writer->holds_process && i < array_size(timeline_moments()); i++) {
        const Moment *moment = VG_(indexXA)(timeline_moments(), i);

        writer_record(writer, "moment %llu %s", moment->position,
                      moment->is_mark ? "mark" : "line");
        writer_end_text(writer, moment->text);
    }
    if (writer->holds_process) {
        write_pages(writer);
    }
}

/* `last` is NULL before a thread's first row. */
static void open_table(Writer *writer, const TimedCost *timed, const TimedCost *last)
{
    if (!last || last->start != timed->start) {
        writer_record(writer, "interval %llu\n", timed->start);
    }
    if (last ? last->mark != timed->mark : timed->mark != NULL) {
        write_scope(writer, timed->mark ? "mark" : "no-mark", timed->mark);
    }
    if (timed->vcpu != (last ? last->vcpu : 0)) {
        write_scope(writer, "vcpu", timed->vcpu ? vcpu_name(timed->vcpu) : NULL);
    }
    if (timed->guest_process != (last ? last->guest_process : 0)) {
        write_scope(writer, "guest-process",
                    timed->guest_process ? guest_process_name(timed->guest_process) : NULL);
    }
    writer_record(writer, timed->cause ? "timed-causes\n" : "timed\n");
}

static const HChar *privilege_name(UInt privilege)
{
    static const HChar *const names[] = {"guest", "kernel", "user", "both"};
    UInt levels = privilege & ~IN_GUEST_CODE;

    return privilege ? names[levels < COUNT_OF(names) ? levels : 0] : "-";
}

void timeline_records_write_thread(Writer *writer, ThreadKey thread)
{
    const TimedCost *last = NULL;

    for (Word i = 0; i < array_size(writer->timed.all); i++) {
        const TimedCost *timed = list_at(writer->timed.all, i);

        if (!threads_equal(timed->thread, thread) || !is_written(writer, timed)) {
            continue;
        }

        UInt label = timed->cause ? writer_label_id(writer, timed->cause) : 0;

        if (!last || order_scopes(last, timed)) {
            open_table(writer, timed, last);
        }
        if (label) {
            file_printf(writer->file, "#= %u %llu %llu", label, timed->calls,
                        timed->cost[EVENT_IR]);
        } else {
            file_printf(writer->file, "#= %s %s %u", writer_phase_name(timed->phase),
                        privilege_name(timed->privilege), guest_id(timed));
            writer_costs(writer, timed->cost);
        }
        file_put(writer->file, "\n");
        last = timed;
    }
}
