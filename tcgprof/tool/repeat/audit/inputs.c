/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/inputs.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_seqmatch.h"

#include "base/names.h"
#include "base/options.h"
#include "repeat/audit/descriptors.h"
#include "repeat/audit/kernel-files.h"
#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/id-places.h"

/* glibc's loaders for x86 read the time stamp counter, for statistics. */
#define TIMING_LOADER "ld-linux*.so.2"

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
    return exempt;
}

/* No random bytes, no alarm that was running, or a file system with no room to fill. */
static Bool read_nothing(const Syscall *call)
{
    const struct vki_statfs *system = (const void *)call_value(call, ARG_STATFS);

    return system ? system->f_blocks == 0
                  : call->result == 0 &&
                        (call->number == __NR_getrandom || call->number == __NR_alarm);
}

static Bool is_timing_loader(const HChar *path)
{
    return path && VG_(string_match)(TIMING_LOADER, path_base(path));
}

/* What the call read that only --deterministic=full pins, or NOISE_KINDS. */
static Noise pinned_if_full(const Syscall *call)
{
    static const Noise kinds[] = {[READS_NOTHING] = NOISE_KINDS,   [READS_CLOCK] = NOISE_CLOCK,
                                  [READS_RANDOM] = NOISE_RANDOM,   [READS_ID] = NOISE_PID,
                                  [READS_MACHINE] = NOISE_MACHINE, [READS_UNKNOWN] = NOISE_KINDS};

    if (syscall_info(call)->returns == RETURNS_PROCESS) {
        return NOISE_FORK;
    }
    /* On a host without a time stamp counter, that is how QEMU reads its guest's. */
    if (call->number == __NR_clock_gettime && loader_readings > 0 && !qemu_is_starting()) {
        loader_readings--;
        return NOISE_KINDS;
    }
    if (id_places_read_own_link(call)) {
        return NOISE_PID;
    }
    return read_nothing(call) || is_exempt(call) ? NOISE_KINDS : kinds[syscall_info(call)->reads];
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

/* These errors follow from the arguments alone. */
static Bool was_refused(const Syscall *call)
{
    static const Int errors[] = {VKI_EACCES, VKI_EBADF,  VKI_EFAULT,       VKI_EINVAL,
                                 VKI_EISDIR, VKI_ENOENT, VKI_ENOSYS,       VKI_ENOTTY,
                                 VKI_EPERM,  VKI_ESPIPE, ERROR_NOT_SOCKET, ERROR_NOT_SUPPORTED};

    for (UInt i = 0; i < COUNT_OF(errors); i++) {
        if (call->result == -errors[i]) {
            return True;
        }
    }
    return False;
}

static void watch_descriptors(const Syscall *call)
{
    DescriptorKind source = descriptor_read_by(call);
    Bool is_pinned = options.deterministic == DETERMINISTIC_FULL &&
                     (call_value(call, ARG_BUFFER) || call_value(call, ARG_IOVEC));
    Bool reader_was_late = call_index(call, ARG_SINK) >= 0 &&
                           (call->result == -VKI_EAGAIN || call->result == -VKI_EPIPE) &&
                           descriptor_source((Int)call_value(call, ARG_SINK)) == SOURCE_OUTSIDE;

    if (source == SOURCE_OUTSIDE || reader_was_late) {
        noise_add(NOISE_INPUT);
    } else if (source == SOURCE_MACHINE) {
        noise_add_from(NOISE_MACHINE, kernel_file_path((Int)call_value(call, ARG_SOURCE)));
    } else if (source == SOURCE_RANDOM && !is_pinned) {
        noise_add(NOISE_RANDOM);
    }
}

static const HChar *name_call(const Syscall *call)
{
    return call->number == __NR_ioctl ? name_printf("the host's ioctl 0x%x", (UInt)call->args[1])
                                      : name_printf("the host's number %lu", call->number);
}

void inputs_after_syscall(const Syscall *call)
{
    /* An itimerval has the same layout. */
    const struct vki_itimerspec *timer = (const void *)call_value(call, ARG_TIME_LEFT);

    if (options.deterministic != DETERMINISTIC_FULL) {
        watch_unpinned(call);
    }
    if (was_refused(call)) {
        return;
    }
    watch_descriptors(call);
    if (syscall_info(call)->reads == READS_UNKNOWN) {
        noise_add_from(NOISE_SYSCALL, name_call(call));
    }
    if (timer && call->result == 0 && (timer->it_value.tv_sec || timer->it_value.tv_nsec)) {
        noise_add(NOISE_CLOCK);
    }
}

void inputs_file_opened(const HChar *path)
{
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
