/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "count/count.h"

#include "pub_tool_threadstate.h"

#include "count/abandon.h"
#include "count/accounts.h"
#include "count/drain.h"
#include "count/jumps.h"
#include "count/observer.h"
#include "count/progress.h"
#include "count/reclaim.h"
#include "count/running.h"
#include "count/spin.h"
#include "count/transfer.h"
#include "qemu/guest.h"
#include "qemu/tb-index.h"

Bool count_takes_turns;

static ThreadId last_to_run;

void count_thread_runs(ThreadId tid)
{
    Thread *thread = thread_get(tid);

    transfer_resume(thread, VG_(get_IP)(tid));
    tl_assert(frame_kind(thread->stack->frames) == FRAME_BASE);
    thread_regs.last_guest = thread->last_guest;
    thread_regs.guest_transfer = thread->guest_transfer;
    thread_regs.block = NULL;
    last_to_run = tid;
    thread_running = thread;
    spin_thread_runs(tid);
    thread_store();
}

void count_thread_stops(void)
{
    if (thread_running) {
        thread_load();
        accounts_follow(NULL);
        thread_running->last_guest = thread_regs.last_guest;
        thread_running->guest_transfer = thread_regs.guest_transfer;
        thread_running = NULL;
    }
}

void count_between_superblocks(void)
{
    thread_regs.block = NULL;
}

const Function *count_caller(ThreadId tid)
{
    const Context *context = thread_get(tid)->stack->current;

    return context && context->parent ? context->parent->function : NULL;
}

/* A fault is delivered before Valgrind says that the thread has left the program's code. */
static Thread *interrupt(ThreadId tid)
{
    Thread *thread = thread_get(tid);
    Context *context = thread_running ? context_of(thread_regs.slots) : thread->stack->current;

    if (tid == last_to_run && thread_regs.block) {
        abandon_superblock(context, thread_regs.block, VG_(get_IP)(tid));
        thread_regs.block = NULL;
    }
    count_thread_stops();
    return thread;
}

void count_handler_starts(ThreadId tid)
{
    Thread *thread = interrupt(tid);
    Addr address = VG_(get_IP)(tid);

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
    /* Writing the profile takes about as much memory. */
    if (!thread_running) {
        reclaim_slots();
    }
}

void count_superblock_discarded(Superblock *block)
{
    slots_clear_superblock(block);
    superblock_remove(block);
    thread_regs.block = thread_regs.block == block ? NULL : thread_regs.block;
}

void count_zero(void)
{
    drain_zero();
    for (Word i = 0; i < array_size(places_all()); i++) {
        cost_zero(((Place *)list_at(places_all(), i))->cost);
    }
    for (UInt i = 0; observers[i]; i++) {
        if (observers[i]->zero) {
            observers[i]->zero();
        }
    }
    jumps_zero();
    guest_files_zero();
    tb_records_zero();
    tb_index_zero();
    abandon_note_zeroing();
}
