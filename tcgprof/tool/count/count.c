/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/count.h"

#include "pub_tool_threadstate.h"

#include "count/abandon.h"
#include "count/edges.h"
#include "count/progress.h"
#include "count/transfer.h"
#include "qemu/tb-index.h"

ULong count_progress;
Bool count_keeps_progress;

/* One predictor serves all threads. */
static ULong history;

void count_thread_runs(ThreadId tid)
{
    Thread *thread = thread_get(tid);

    transfer_resume(thread, VG_(get_IP)(thread->tid));
    thread_store(thread);
    thread->regs->history = history;
    tl_assert(frame_kind(thread->stack->frames) == FRAME_BASE);
    thread_running = thread;
}

void count_thread_stops(ThreadId tid)
{
    Thread *thread = thread_get(tid);

    if (thread_running) {
        thread_load(thread, thread->regs->slots);
        history = thread->regs->history;
        thread_running = NULL;
    }
}

void count_between_superblocks(ThreadId tid)
{
    thread_get(tid)->regs->block = 0;
}

/* A fault is delivered before Valgrind says that the thread has left generated code. */
static Thread *interrupt(ThreadId tid)
{
    Thread *thread = thread_get(tid);

    count_thread_stops(tid);
    abandon_superblock(thread);
    return thread;
}

void count_handler_starts(ThreadId tid)
{
    Thread *thread = interrupt(tid);
    Addr address = VG_(get_IP)(thread->tid);

    transfer_resume(thread, address);
    stack_push(thread->stack, FRAME_SIGNAL, address & FRAME_ADDRESS_MASK,
               thread_sp(thread) - HOST_RETURN_ADDRESS_BYTES, thread->stack->current);
    thread->enters_handler = True;
}

void count_handler_returned(ThreadId tid)
{
    transfer_leave_handler(thread_get(tid));
}

void count_process_ends(void)
{
    ThreadId tid = VG_(get_running_tid)();

    if (thread_exists(tid)) {
        interrupt(tid);
    }
}

void count_superblock_discarded(Addr address)
{
    Superblock *block = superblock_find(address);

    if (block) {
        slots_clear_superblock(block);
        superblock_remove(block);
    }
}

void count_zero(void)
{
    slots_settle_all();
    for (Word i = 0; i < array_size(contexts_all()); i++) {
        Context *context = list_at(contexts_all(), i);

        context->calls = 0;
        cost_zero(context->cost);
    }
    for (Word i = 0; i < array_size(places_all()); i++) {
        cost_zero(((Place *)list_at(places_all(), i))->cost);
    }
    for (Word i = 0; i < array_size(functions_all()); i++) {
        FunctionCode *code = code_of(list_at(functions_all(), i));

        code->translated_tbs = 0;
        code->translation_cost = 0;
    }
    edges_zero();
    tb_records_zero();
    tb_index_zero();
    abandon_note_zeroing();
}
