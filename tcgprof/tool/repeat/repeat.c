/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes each event to the modules that the chosen level needs. */
#include "repeat/repeat.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"

#include "qemu/program.h"
#include "repeat/audit/descriptors.h"
#include "repeat/audit/inputs.h"
#include "repeat/audit/noise.h"
#include "repeat/audit/relatives.h"
#include "repeat/audit/setup.h"
#include "repeat/calls.h"
#include "repeat/pin/aliases.h"
#include "repeat/pin/clock.h"
#include "repeat/pin/file-times.h"
#include "repeat/pin/id-places.h"
#include "repeat/pin/ids.h"
#include "repeat/pin/machine.h"
#include "repeat/pin/random.h"
#include "repeat/pin/stack.h"
#include "repeat/pin/timers.h"
#include "repeat/refusals.h"
#include "repeat/sched/blocking.h"
#include "repeat/sched/endings.h"
#include "repeat/sched/forward.h"
#include "repeat/sched/futex.h"
#include "repeat/sched/hold.h"
#include "repeat/sched/scheduler.h"
#include "repeat/sched/signals.h"

static Bool full;
static Bool ordered; /* threads take turns */
static UInt real_pid;

static void begin_thread(ThreadId tid, Bool was_held)
{
    /* One of QEMU's own is let go at once only at the level `no`, which is noise by itself. */
    Bool is_background = program.mode == QEMU_USER && !program.started;

    if (ordered) {
        scheduler_add(tid);
    } else if (was_held ? !noise_seen(NOISE_THREADS) : !is_background) {
        noise_add(NOISE_THREADS);
    }
}

/*
 * With -icount the guest's time and its vCPUs are in QEMU's hands, and its work depends only on
 * when QEMU's other threads finish its I/O.
 */
static Bool counts_instructions(void)
{
    return program.mode == QEMU_SYSTEM && (VG_(strIsMemberXA)(VG_(args_for_client), "-icount") ||
                                           VG_(strIsMemberXA)(VG_(args_for_client), "--icount"));
}

Bool repeat_diverts_signal(ThreadId tid, const vki_siginfo_t *info)
{
    Bool is_diverted = ordered && forward_signal(tid, info);
    const Syscall *call = syscall_in_flight(tid);

    signals_note_taken(info);

    /* A timeout that began afresh at each signal might never run out, so such a call gets EINTR. */
    if (is_diverted && call && !blocking_has_timeout(call)) {
        syscall_forget_signal(tid);
    }
    return is_diverted;
}

void repeat_edit_signal(vki_siginfo_t *info)
{
    forward_restore(info);
    if (full) {
        ids_translate_sender(info);
    }
}

void repeat_start(void)
{
    full = options.deterministic == DETERMINISTIC_FULL;
    ordered = full || (options.deterministic == DETERMINISTIC_QEMU && counts_instructions());
    real_pid = VG_(getpid)();
    syscalls_start();
    relatives_start();
    file_times_start();
    hold_start(begin_thread);
    if (ordered) {
        ids_start();
        scheduler_start();
        futex_start();
        endings_start();
        blocking_start();
    } else {
        core_schedule_fairly();
    }
    if (full) {
        random_restart();
        clock_start(scheduler_clock_stepped);
        timers_start();
    }
}

/* From here on the guest gets the same values, whatever this build of QEMU used up in starting. */
void repeat_first_translation(void)
{
    inputs_first_translation();
    if (full) {
        ids_first_translation();
        random_first_translation();
        clock_first_translation();
    }
}

static void watch_signal_sent(const Syscall *call)
{
    UInt thread_id;
    Int number = signals_sent_home(call, ordered ? ids_process() : real_pid, &thread_id);

    /* Signal 0 asks whether another process is still there. */
    if (!full && call->number == __NR_kill && !(UInt)call->args[1] &&
        (UInt)call->args[0] != (ordered ? ids_process() : real_pid)) {
        noise_add(NOISE_OUTSIDE);
    }
    if (!number) {
        return;
    }
    signals_expect(number);
    if (ordered && (!thread_id || ids_find_thread(thread_id) != VG_INVALID_THREADID)) {
        scheduler_signal(ids_find_thread(thread_id), number);
    }
}

Bool repeat_before_syscall(Syscall *call)
{
    if (refusals_before_syscall(call)) {
        return True;
    }
    hold_before_syscall(call);
    watch_signal_sent(call);
    if (full) {
        relatives_before_syscall(call);
        if (clock_before_syscall(call) || random_before_syscall(call) ||
            machine_before_syscall(call)) {
            return True;
        }
        timers_before_syscall(call);
        id_places_before_syscall(call);
    }
    if (aliases_before_syscall(call)) {
        setup_after_syscall(call);
        return True;
    }
    if (!ordered) {
        return False;
    }
    ids_before_syscall(call);

    Bool answered = endings_before_syscall(call) || blocking_before_syscall(call);
    if (answered && full && call_index(call, ARG_SOURCE) >= 0 && call->result >= 0) {
        id_places_after_syscall(call);
    }
    return answered;
}

void repeat_after_syscall(Syscall *call)
{
    Bool opens = syscall_info(call)->returns == RETURNS_OPENED && call->result >= 0;
    const HChar *opened = opens ? core_string(call_value(call, ARG_PATH)) : NULL;

    if (opened) {
        machine_pin_file((Int)call->result);
        inputs_file_opened(opened);
    }
    if (call_value(call, ARG_ACCEPTED) && call->result > 0) {
        repeat_signal((Int)call->result);
        if (call_value(call, ARG_SIGINFO)) {
            forward_restore((vki_siginfo_t *)call_value(call, ARG_SIGINFO));
        }
    }
    descriptors_after_syscall(call);
    file_times_after_syscall(call);
    inputs_after_syscall(call);
    setup_after_syscall(call);
    if (ordered) {
        blocking_after_syscall(call);
        futex_after_syscall(call);
        ids_after_syscall(call);
    }
    if (full) {
        id_places_after_syscall(call);
        clock_after_syscall(call);
        machine_after_syscall(call);
        random_after_syscall(call);
        timers_after_syscall(call);
    }

    Int child = relatives_after_syscall(call);
    if (full && child) {
        clock_child_ended(child);
    }
}

void repeat_safe_point(ThreadId tid)
{
    hold_safe_point(tid);
    if (ordered) {
        scheduler_safe_point(tid);
    }
}

void repeat_threads_ending(void)
{
    hold_threads_ending();
    if (ordered) {
        scheduler_threads_ending();
    }
}

void repeat_thread_created(ThreadId parent, ThreadId child)
{
    if (parent == VG_INVALID_THREADID) {
        return;
    }
    if (ordered) {
        ids_thread_created(child);
        endings_thread_created(child);
    }
    hold_thread_created(child);
}

void repeat_thread_starting(ThreadId tid)
{
    static Bool started;

    if (!started) {
        started = True;
        stack_prepare(tid);
    }
}

void repeat_thread_ended(ThreadId tid)
{
    hold_thread_ended(tid);
    if (ordered) {
        endings_thread_ended(tid);
        ids_thread_ended(tid);
        scheduler_remove(tid);
    }
}

void repeat_signal(Int signal_number)
{
    if (signals_arrived(signal_number)) {
        noise_add(NOISE_SIGNAL);
        timers_catch_up();
    }
}

void repeat_process_ends(void)
{
    relatives_process_ends();
    if (full) {
        clock_process_ends();
    }
}

void repeat_forked_parent(ThreadId tid)
{
    (void)tid;
    descriptors_shared();
    if (full && futex_shares_memory()) {
        noise_add(NOISE_FORK);
    }
}

void repeat_forked_child(ThreadId tid)
{
    real_pid = VG_(getpid)();
    repeat_forked_parent(tid);
    relatives_forked_child();
    hold_forked_child();
    if (ordered) {
        ids_forked_child(tid);
        scheduler_forked_child(tid);
        endings_thread_created(tid);
    }
    if (full) {
        random_restart();
        clock_forked_child();
        timers_forked_child();
    }
}

void repeat_before_exec(Inherited *inherited)
{
    if (ordered) {
        endings_before_exec();
    }
    if (!inherited) {
        return;
    }
    relatives_hand_down(inherited);
    file_times_hand_down(inherited);
    if (full) {
        timers_hand_down(inherited);
        ids_before_exec(inherited);
        clock_before_exec(inherited);
    }
}
