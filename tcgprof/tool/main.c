/* SPDX-License-Identifier: GPL-2.0-or-later */
/* tcgprof, a profiler for QEMU's JIT. This file joins Valgrind's events to the layers. */
#include "base/support.h"

#include "pub_tool_libcproc.h"

#include "base/version.h"
#include "control/dump.h"
#include "control/explain.h"
#include "control/foreign.h"
#include "control/install.h"
#include "control/process.h"
#include "control/requests.h"
#include "control/script.h"
#include "count/count.h"
#include "count/origin.h"
#include "count/timeline.h"
#include "count/vcpus.h"
#include "count/watch.h"
#include "engine/engine.h"
#include "output/channel.h"
#include "qemu/buffer.h"
#include "qemu/death.h"
#include "qemu/guest-memory.h"
#include "qemu/guest.h"
#include "qemu/program.h"
#include "repeat/repeat.h"
#include "symbols/memo.h"
#include "symbols/perf-map.h"
#include "valgrind/limits.h"
#include "valgrind/root.h"
#include "valgrind/signals.h"
#include "valgrind/vgdb.h"
#include "valgrind/wraps.h"
#include "qemu/tb-index.h"
#include "valgrind/engine.h"

/* Of one translated superblock, on average; it sizes Valgrind's store of them. */
#define TRANSLATION_BYTES 300

static Bool before_syscall(Syscall *call)
{
    count_between_superblocks();
    death_before_syscall(call);
    guest_memory_before_syscall(call, count_caller(call->tid));
    return repeat_before_syscall(call) || process_before_syscall(call);
}

static void after_syscall(Syscall *call)
{
    vgdb_after_syscall();
    repeat_after_syscall(call);
    process_after_syscall(call);
    perf_map_after_syscall(call, origin_renamed);
}

static void safe_point(ThreadId tid)
{
    syscall_finish(tid);
    count_between_superblocks();
    repeat_safe_point(tid);
}

static void threads_ending(void)
{
    count_process_ends();
    repeat_threads_ending();
    process_threads_ending();
}

static void thread_runs(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    host_thread_runs(tid);
    engine_thread_runs(tid);
    count_thread_runs(tid);
}

static void thread_stops(ThreadId tid, ULong blocks_done)
{
    (void)blocks_done;
    host_thread_stops(tid);
    count_thread_stops();
}

static void thread_created(ThreadId parent, ThreadId child)
{
    thread_get(child);
    syscall_thread_created(child);
    repeat_thread_created(parent, child);
}

static void thread_starts(ThreadId tid)
{
    engine_thread_starts(tid);
    repeat_thread_starting(tid);
}

static void thread_ended(ThreadId tid)
{
    thread_end(tid);
    repeat_thread_ended(tid);
}

static Bool diverts_signal(ThreadId tid, const vki_siginfo_t *info)
{
    if (!core_stop_for(info->si_signo)) {
        return repeat_diverts_signal(tid, info);
    }
    syscall_forget_signal(tid);
    return True;
}

static void handler_starts(ThreadId tid, Int signal_number, Bool on_alternate_stack)
{
    (void)on_alternate_stack;
    syscall_finish(tid);
    count_handler_starts(tid);
    repeat_signal(signal_number);
}

static void handler_returned(ThreadId tid, Int signal_number)
{
    (void)signal_number;
    count_handler_returned(tid);
}

static void forking(ThreadId tid)
{
    (void)tid;
    memo_make();
}

static void forked_parent(ThreadId tid)
{
    process_forked_parent();
    repeat_forked_parent(tid);
}

static void forked_child(ThreadId tid)
{
    vgdb_forked_child();
    process_forked_child(tid);
    repeat_forked_child(tid);
}

static void mapped(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_info)
{
    (void)readable;
    (void)writable;
    (void)debug_info;
    origin_remapped(start, size);
    if (executable) {
        buffer_note_mapping(start, size);
    }
}

static void start(void)
{
    root_start();
    foreign_start();
    channel_start();
    memo_start();
    limits_start();
    options_finish();
    options.inline_names = core_reads_inline_info();
    core_name_all_functions();
    host_start();
    engine_start();
    install_check();
    program_read();
    vgdb_start(!options.inherited.forked || program.mode != QEMU_NONE);
    guest_start();
    vcpus_start();
    timeline_start();
    script_start();
    explain_start();
    dump_start();
    watch_hooks =
        (WatchHooks){requests_function_entered, requests_function_left, repeat_first_translation};
    syscall_start((SyscallHooks){before_syscall, after_syscall});
    core_hooks = (CoreHooks){syscall_run,     safe_point,    threads_ending,
                             process_exiting, process_dying, process_failing};
    VG_(atfork)(forking, forked_parent, forked_child);
    signal_hooks.diverts = diverts_signal;
    signal_hooks.edit = repeat_edit_signal;
    signal_hooks.fault_framed = host_complete_signal_frame;
    core_ignores_flush = tb_index_follows_changes;
    repeat_start();
    process_start();
}

/* The profile is written a little later, when it is known how the process ends. */
static void finish(Int status)
{
    (void)status;
}

static void describe(void)
{
    VG_(details_name)("tcgprof");
    VG_(details_version)(TCGPROF_VERSION);
    VG_(details_description)("a profiler for QEMU's JIT");
    VG_(details_copyright_author)
    ("Copyright (C) 2026, and GNU GPL'd, by the tcgprof contributors.");
    VG_(details_bug_reports_to)("the tcgprof project");
    VG_(details_avg_translation_sizeB)(TRANSLATION_BYTES);

    VG_(basic_tool_funcs)(start, engine_instrument, finish);
    VG_(needs_command_line_options)(options_parse, options_usage, options_debug_usage);
    VG_(needs_superblock_discards)(engine_discarded);
    VG_(needs_client_requests)(requests_handle);

    VG_(track_start_client_code)(thread_runs);
    VG_(track_stop_client_code)(thread_stops);
    VG_(track_pre_thread_ll_create)(thread_created);
    VG_(track_pre_thread_first_insn)(thread_starts);
    VG_(track_pre_thread_ll_exit)(thread_ended);
    VG_(track_pre_deliver_signal)(handler_starts);
    VG_(track_post_deliver_signal)(handler_returned);
    VG_(track_new_mem_mmap)(mapped);
    VG_(track_die_mem_munmap)(origin_remapped);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
