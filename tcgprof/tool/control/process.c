/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/process.h"

#include "pub_tool_threadstate.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_machine.h"
#include "pub_tool_libcproc.h"

#include "base/names.h"
#include "base/notes.h"
#include "control/chroot.h"
#include "control/console.h"
#include "control/dump.h"
#include "control/exec.h"
#include "control/foreign.h"
#include "control/requests.h"
#include "control/script.h"
#include "control/shims.h"
#include "count/thread.h"
#include "count/timeline.h"
#include "output/channel.h"
#include "qemu/program.h"
#include "qemu/tb-index.h"
#include "repeat/audit/noise.h"
#include "repeat/refusals.h"
#include "repeat/repeat.h"
#include "symbols/memo.h"
#include "valgrind/address-space.h"
#include "valgrind/limits.h"
#include "valgrind/wraps.h"

/* A smaller mapping that fails was refused for its address, and programs try another. */
#define LARGE_MAPPING_BYTES (16ULL << 30)

/* MAP_FIXED, MAP_LOCKED, MAP_POPULATE and MAP_FIXED_NOREPLACE. */
#define MAP_PLACES_OR_FILLS 0x10a010

#define LONGEST_THREAD_NAME 15

static Bool running;

void process_start(void)
{
    running = True;

    /* As the kernel would have named the process, for ps and pkill. */
    core_syscall(__NR_prctl, VKI_PR_SET_NAME,
                 (UWord)path_base(options.executed ? options.executed : VG_(args_the_exename)), 0,
                 0, 0, 0);
}

/* A child's status is the program's own business, so only the first process fails. */
static Bool write_last(const HChar *ended)
{
    return dump_last(ended) || dump_is_of_child();
}

static Bool finish(const HChar *ended)
{
    if (!running) {
        return True;
    }
    running = False;
    console_finish();
    repeat_process_ends();
    tb_index_check();
    if (!dump_is_of_child()) {
        requests_warn_of_idle_patterns();
    }

    Bool is_as_scripted = dump_is_of_child() || script_check();
    Bool succeeded = write_last(script_is_over() ? "until" : ended) && is_as_scripted;

    dump_print_summary();
    return succeeded;
}

Int process_exiting(Int status)
{
    if (status & 0xff) {
        refusals_explain_failure();
    }
    return finish(name_printf("exit %d", status & 0xff)) ? status : STATUS_NOT_WRITTEN;
}

void process_dying(Int signal_number)
{
    repeat_signal(signal_number);
    if (!finish(name_printf("signal %d", signal_number))) {
        core_exit(STATUS_NOT_WRITTEN);
    }
}

void process_failing(Int status)
{
    if (running) {
        note_incomplete("Valgrind could not go on, for the reason that it printed. Mend that, or "
                        "try a later Valgrind.");
        process_exiting(status);
    }
}

/* No hook runs after an execve that works, so the profile is written first. */
static void note_uncounted(void)
{
    if (next_program.obstacle) {
        note_warning("%s ran without the tool and is not counted, because %s.", next_program.path,
                     next_program.obstacle);
    } else if (channel_is_open()) {
        note_warning("%s ran without the tool and is not counted, as --trace-children asked.",
                     next_program.path);
    }
    noise_add_from(NOISE_UNCOUNTED, next_program.path);
}

/* No hook runs after an execve that works, so the profile is written once it cannot return. */
static void hand_over(void)
{
    Inherited inherited = {0};

    repeat_before_exec(next_program.is_traced ? &inherited : NULL);
    if (!next_program.is_traced) {
        note_uncounted();
    }
    channel_announce(next_program.is_traced ? "exec" : "uncounted", next_program.path);
    if (!write_last("exec")) {
        running = False;
        core_exit(STATUS_NOT_WRITTEN);
    }
    dump_print_summary();
    limits_before_exec(next_program.is_traced ? &inherited : NULL);
    if (next_program.is_traced) {
        dump_before_exec(&inherited);
        memo_before_exec(&inherited);
        exec_anchor_paths();
        options_hand_down(&inherited);
        channel_hand_down();
        script_hand_down();
        chroot_hand_down();
        if (next_program.argv0) {
            options_pass_on(name_printf("--tcgprof-argv0=%s", next_program.argv0));
        }
    }
}

void process_threads_ending(void)
{
    const Syscall *call = syscall_in_flight(VG_(get_running_tid)());

    if (running && call && is_exec(call)) {
        hand_over();
    }
}

Bool process_before_syscall(Syscall *call)
{
    return is_exec(call) ? exec_prepare(call)
                         : shims_before_syscall(call) || chroot_before_syscall(call) ||
                               foreign_before_syscall(call);
}

static void check_mapping(const Syscall *call)
{
    const UWord *args = call->args;

    if (call->result == -VKI_EINVAL && args[3] & VKI_MAP_FIXED &&
        address_space_is_taken(args[0], args[1])) {
        note_incomplete("a mapping at %#lx was refused, because Valgrind or QEMU lies there. Move "
                        "the guest, as with QEMU's -B 0x100000000.",
                        args[0]);
    }
    if (call->result >= 0 || args[1] < LARGE_MAPPING_BYTES) {
        return;
    }

    Long address = core_syscall(__NR_mmap, 0, args[1], args[2], args[3] & ~MAP_PLACES_OR_FILLS,
                                args[4], args[5]);

    if (address >= 0) {
        core_syscall(__NR_munmap, address, args[1], 0, 0, 0, 0);
        note_incomplete(
            "Valgrind has no room for a mapping of %lu GiB, which the kernel would have "
            "made. Ask for less, as with QEMU's -m or -R.",
            args[1] >> 30);
    }
}

/* A machine is asked to shut down, so that QEMU can flush its disks and restore the terminal. */
static void end_as_scripted(void)
{
    channel_send("until", "", 0);

    Bool succeeded = finish("until");

    if (program.mode != QEMU_SYSTEM || !succeeded) {
        core_exit(succeeded ? 0 : STATUS_NOT_WRITTEN);
    }
    core_syscall(__NR_kill, VG_(getpid)(), VKI_SIGTERM, 0, 0, 0, 0);
}

void process_after_syscall(Syscall *call)
{
    script_catch_up();
    console_after_syscall(call);
    if (running && script_is_over()) {
        end_as_scripted();
    }
    if (call->number == __NR_mmap) {
        check_mapping(call);
    }
    if (call->number == __NR_prctl && call->args[0] == VKI_PR_SET_NAME && call->result == 0) {
        HChar name[LONGEST_THREAD_NAME + 1] = {0};

        thread_set_name(call->tid,
                        VG_(strncpy)(name, (const HChar *)call->args[1], sizeof name - 1));
    }
    if (is_exec(call)) {
        exec_failed();
    }
    shims_after_syscall(call);
    chroot_after_syscall(call);
}

void process_forked_parent(void)
{
    if (running) {
        channel_announce("fork", program_name());
    }
}

void process_forked_child(ThreadId tid)
{
    threads_forked(tid);
    channel_forked_child();
    dump_forked();
    timeline_start();
}
