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

/* What libc reads once in any program, and does not act on. QEMU and its guest each have a set. */
typedef struct {
    Bool malloc_key;  /* a getrandom, for a value that marks free chunks */
    Bool thread_id;   /* a gettid, which is how QEMU answers the guest's set_tid_address */
    Bool memory_size; /* a sysinfo, by which qsort sizes its buffer */
} Exempted;

static Exempted exempted;

/* How often the guest's loader may still read the time stamp counter. */
static UInt loader_readings;

/* The ids that the latest calls read, with no other call since. */
static ULong fresh_ids;

/* True the first time. */
static Bool exempt(Bool *used)
{
    Bool first = !*used;

    *used = True;
    return first;
}

static Bool is_timing_loader(const HChar *path)
{
    return path && VG_(string_match)(HOST_TIMING_LOADER, path_base(path));
}

/* What the call read that only --deterministic=full pins, or NOISE_KINDS. */
static Noise pinned_if_full(const Syscall *call)
{
    switch (call->number) {
    case __NR_clock_gettime:
    case __NR_gettimeofday:
    case __NR_time:
    case __NR_times:
    case __NR_getrusage:
        return NOISE_CLOCK;
    case __NR_getrandom:
        if (call->args[1] == sizeof(UWord) && (UInt)call->args[2] == RANDOM_NO_BLOCK &&
            exempt(&exempted.malloc_key)) {
            return NOISE_KINDS;
        }
        return call->result > 0 ? NOISE_RANDOM : NOISE_KINDS;
    case __NR_gettid:
        return exempt(&exempted.thread_id) ? NOISE_KINDS : NOISE_PID;
    case __NR_getpid:
    case __NR_getppid:
    case __NR_getpgrp:
    case __NR_getpgid:
    case __NR_getsid:
        return NOISE_PID;
    case __NR_sysinfo:
        return exempt(&exempted.memory_size) ? NOISE_KINDS : NOISE_MACHINE;
    case __NR_getcpu:
        return NOISE_MACHINE;
    default:
        if (call_reads(call) && descriptor_source((Int)call->args[0]) == SOURCE_RANDOM) {
            return NOISE_RANDOM;
        }
        return call_makes_process(call) ? NOISE_FORK : NOISE_KINDS;
    }
}

/* Without --deterministic=full, whose waits know better, any poll of descriptors is suspect. */
static Bool polls_descriptors(const Syscall *call)
{
    const struct vki_pollfd *fds = (const struct vki_pollfd *)call->args[0];

    if (call->number != __NR_poll && call->number != __NR_ppoll) {
        return call_polls(call) && (Int)call->args[0] > 0;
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
    if (call->number == __NR_kill || call->number == __NR_tgkill) {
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
    if (call_reads(call) && descriptor_source((Int)call->args[0]) == SOURCE_OUTSIDE) {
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
    exempted = (Exempted){0};
}
