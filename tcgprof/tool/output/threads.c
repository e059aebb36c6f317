/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "output/threads.h"

#include "base/options.h"
#include "count/accounts.h"
#include "count/totals.h"
#include "count/tree.h"
#include "output/stacks.h"
#include "output/timeline.h"
#include "qemu/program.h"

static Bool is_written(const Writer *writer, const Account *account)
{
    return account->thread.file == writer->thread && (account->calls || account_ir(account)) &&
           !(account->cause && account->cause->kind->lack);
}

void thread_records_declare(Writer *writer)
{
    for (Word i = 0; i < array_size(accounts_all()); i++) {
        const Account *account = list_at(accounts_all(), i);

        if (account->guest && is_written(writer, account)) {
            writer_declare(writer, account->guest);
        }
    }
    stack_records_declare(writer);
    timeline_records_declare(writer);
}

static UInt guest_id(const Account *account)
{
    return account->guest ? account->guest->output_id : 0;
}

static Int order_accounts(const void *a, const void *b)
{
    const Account *left = *(const Account *const *)a;
    const Account *right = *(const Account *const *)b;
    const Label *first = left->cause;
    const Label *second = right->cause;

    return first == second               ? ORDER(guest_id(left), guest_id(right))
           : !first || !second           ? ORDER(first != NULL, second != NULL)
           : first->kind != second->kind ? ORDER(first->kind->index, second->kind->index)
                                         : VG_(strcmp)(first->text, second->text);
}

static void write_accounts(Writer *writer, ThreadKey thread)
{
    XArray *accounts = NULL;

    for (Word i = 0; i < array_size(accounts_all()); i++) {
        const Account *account = list_at(accounts_all(), i);

        if (threads_equal(account->thread, thread) && is_written(writer, account)) {
            list_add(&accounts, account);
        }
    }
    array_sort(accounts, order_accounts);
    for (Word i = 0; i < array_size(accounts); i++) {
        const Account *account = list_at(accounts, i);
        const Account *before = i > 0 ? list_at(accounts, i - 1) : NULL;

        if (!before && !account->cause) {
            writer_record(writer, "translated\n");
        } else if (!before || before->cause != account->cause) {
            writer_record(writer, "cause %u\n", writer_label_id(writer, account->cause));
        }
        file_put(writer->file, "#=");
        writer_number(writer, guest_id(account));
        writer_number(writer, account->calls);
        writer_number(writer, account_ir(account));
        file_put(writer->file, "\n");
    }
    array_free(accounts);
}

static void write_thread(Writer *writer, const Totals *totals)
{
    writer_start(writer, "thread");
    writer_end_text(writer, thread_name(totals->thread.number));
    for (Phase phase = 0; phase < PHASE_KINDS; phase++) {
        if (!cost_is_zero(totals->phases[phase])) {
            writer_record(writer, "phase %s", writer_phase_name(phase));
            writer_costs(writer, totals->phases[phase]);
            file_put(writer->file, "\n");
        }
    }
    write_accounts(writer, totals->thread);
    timeline_records_write_thread(writer, totals->thread);
    stack_records_write(writer, totals->thread);
}

void thread_records_write(Writer *writer)
{
    timeline_records_write(writer);
    for (Word i = 0; i < array_size(totals_by_thread()); i++) {
        const Totals *totals = VG_(indexXA)(totals_by_thread(), i);

        if (totals->thread.file == writer->thread) {
            write_thread(writer, totals);
        }
    }
    if (tree_bound_reached()) {
        writer_record(writer, "contexts-merged %ld\n", (Word)options.max_contexts);
    }
}
