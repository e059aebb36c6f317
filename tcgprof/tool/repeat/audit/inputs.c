/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/inputs.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_seqmatch.h"

#include "base/names.h"
#include "base/options.h"
#include "host/host.h"
#include "repeat/audit/descriptors.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/machine.h"

enum {
    RANDOM_NO_BLOCK = 1,
    MOST_LOADER_READINGS = 16,
};

/* The kinds of input that is_exempt() has let through, as bits. */
static UInt exempted;

/* How often the guest's loader may still read the time stamp counter. */
static UInt loader_readings;

/* The ids that the latest calls read, with no other call since. */
static ULong fresh_ids;

/*
 * What libc reads once in any program, and does not act on: a value that marks malloc's free
 * chunks, the gettid with which QEMU answers set_tid_address, and the memory size for qsort.
 */
static Bool is_exempt(const Syscall *call)
{
    UInt bit = 1U << syscall_info(call)->reads;
    Bool is_malloc_key = call->number == __NR_getrandom && call->args[1] == sizeof(UWord) &&
                         (UInt)call->args[2] == RANDOM_NO_BLOCK;
    Bool exempt = !(exempted & bit) &&
                  (is_malloc_key || call->number == __NR_gettid || call->number == __NR_sysinfo);

    exempted |= exempt ? bit : 0;
    return exempt || (call->number == __NR_getrandom && call->result == 0);
}

static Bool is_timing_loader(const HChar *path)
{
    return path && VG_(string_match)(HOST_TIMING_LOADER, path_base(path));
}

/* What the call read that only --deterministic=full pins, or NOISE_KINDS. */
static Noise pinned_if_full(const Syscall *call)
{
    static const Noise kinds[] = {[READS_NOTHING] = NOISE_KINDS,
                                  [READS_CLOCK] = NOISE_CLOCK,
                                  [READS_RANDOM] = NOISE_RANDOM,
                                  [READS_ID] = NOISE_PID,
                                  [READS_MACHINE] = NOISE_MACHINE};

    if (syscall_info(call)->returns == RETURNS_PROCESS) {
        return NOISE_FORK;
    }
    if (descriptor_read_by(call) == SOURCE_RANDOM) {
        return NOISE_RANDOM;
    }
    return is_exempt(call) ? NOISE_KINDS : kinds[syscall_info(call)->reads];
}

/* Without --deterministic=full, whose waits know better, any poll of descriptors is suspect. */
static Bool polls_descriptors(const Syscall *call)
{
    const struct vki_pollfd *fds = (const struct vki_pollfd *)call->args[0];
    SyscallWait waits = syscall_info(call)->waits;

    if (waits != WAITS_POLL) {
        return (waits == WAITS_SELECT || waits == WAITS_EPOLL) && (Int)call->args[0] > 0;
    }
    for (UInt i = 0; i < (UInt)call->args[1]; i++) {
        if (fds[i].events && descriptor_source(fds[i].fd) == SOURCE_OUTSIDE) {
            return True;
        }
    }
    return False;
}

static void watch_unpinned(const Syscall *call)
{
    Noise kind = call->result >= 0 ? pinned_if_full(call) : NOISE_KINDS;

    if (kind != NOISE_KINDS) {
        noise_add(kind);
    }
    if (call->result >= 0 && polls_descriptors(call)) {
        noise_add(NOISE_INPUT);
    }
    /* raise(), and QEMU when its guest dies, read ids only to hand them back. */
    if (call_index(call, ARG_SIGNAL) >= 0) {
        noise_withdraw(NOISE_PID, fresh_ids);
    }
    fresh_ids = kind == NOISE_PID ? fresh_ids + 1 : 0;

    /* The loader has finished when libc asks for the size of the stack. */
    if (!qemu_is_starting() && (call->number == __NR_prlimit64 || call->number == __NR_getrlimit)) {
        loader_readings = 0;
    }
}

void inputs_after_syscall(const Syscall *call)
{
    if (options.deterministic != DETERMINISTIC_FULL) {
        watch_unpinned(call);
    }
    if (descriptor_read_by(call) == SOURCE_OUTSIDE) {
        noise_add(NOISE_INPUT);
    }
}

void inputs_file_opened(const HChar *path)
{
    if (machine_file_varies(path)) {
        noise_add(NOISE_MACHINE);
    }
    if (qemu_is_starting() && is_timing_loader(path)) {
        loader_readings = MOST_LOADER_READINGS;
    }
}

void inputs_clock_instruction(void)
{
    if (loader_readings > 0) {
        loader_readings--;
    } else {
        noise_add(NOISE_CLOCK);
    }
}

void inputs_random_instruction(void)
{
    noise_add(NOISE_RANDOM);
}

Bool inputs_in_loader(Addr address)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);

    return segment && is_timing_loader(VG_(am_get_filename)(segment));
}

void inputs_first_translation(void)
{
    exempted = 0; /* QEMU and its guest each have a libc */
}
