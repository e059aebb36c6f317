/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/pin/file-times.h"

#include "pub_tool_libcfile.h"
#include "pub_tool_vkiscnums.h"

#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/clock.h"
#include "valgrind/core.h"
#include "valgrind/threads.h"

/* What stat and statx both tell. */
typedef struct {
    UInt mode;
    ULong links;
    ULong device;
    ULong changed_ns; /* nothing changes a file, or its other times, without setting this */
} FileStatus;

/* CLOCK_REALTIME_COARSE, from which Linux takes the times of files. It lags by up to a tick. */
#define FILE_CLOCK 5

static ULong run_start_ns;

static ULong read_clock_ns(Int clock)
{
    struct vki_timespec now = {0};

    core_syscall(__NR_clock_gettime, clock, (UWord)&now, 0, 0, 0, 0);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

void file_times_start(void)
{
    const struct vki_timespec pause = {.tv_nsec = NS_PER_SECOND / 2000};

    run_start_ns = options.inherited.run_start_ns;
    if (run_start_ns) {
        return;
    }
    /* From the next tick on, every change to a file gets a later time than any before the run. */
    run_start_ns = read_clock_ns(VKI_CLOCK_REALTIME);
    while (read_clock_ns(FILE_CLOCK) < run_start_ns) {
        core_syscall(__NR_nanosleep, (UWord)&pause, 0, 0, 0, 0, 0);
    }
}

void file_times_hand_down(Inherited *inherited)
{
    inherited->run_start_ns = run_start_ns;
}

static Bool is_on_device_of(const HChar *path, ULong device)
{
    struct vg_stat status;

    return !sr_isError(VG_(stat)(path, &status)) && status.dev == device;
}

/* Whether the times mean nothing. `fd` is the descriptor that was examined, or -1. */
static Bool is_passing(const FileStatus *file, Int fd)
{
    Bool is_new = file->changed_ns >= run_start_ns;

    if (fd == 1 || fd == 2 || (fd >= 0 && !VKI_S_ISREG(file->mode) && !VKI_S_ISDIR(file->mode))) {
        return True;
    }
    /* Everyone's programs change a folder such as /tmp, and every path through it examines it. */
    if (VKI_S_ISDIR(file->mode) && file->mode & VKI_S_ISVTX) {
        return True;
    }
    /* The kernel's file systems are on no disk, so their major number is zero. */
    return (is_new && file->links == 0) ||
           ((file->device >> 8 & 0xfff) == 0 && (is_on_device_of("/proc/self", file->device) ||
                                                 is_on_device_of("/sys/kernel", file->device)));
}

static void pin(struct vki_stat *plain, struct vki_statx *extended)
{
    if (plain) {
        plain->st_atime = plain->st_mtime = plain->st_ctime = SECONDS_AT_START;
        plain->st_atime_nsec = plain->st_mtime_nsec = plain->st_ctime_nsec = 0;
    } else {
        extended->stx_atime = extended->stx_btime = extended->stx_ctime = extended->stx_mtime =
            (struct vki_statx_timestamp){.tv_sec = SECONDS_AT_START};
    }
}

static FileStatus status_of(const struct vki_stat *plain, const struct vki_statx *extended)
{
    if (plain) {
        return (FileStatus){plain->st_mode, plain->st_nlink, plain->st_dev,
                            plain->st_ctime * NS_PER_SECOND + plain->st_ctime_nsec};
    }
    ULong minor = extended->stx_dev_minor;
    return (FileStatus){extended->stx_mode, extended->stx_nlink,
                        (minor & 0xff) | extended->stx_dev_major << 8 | (minor & ~0xffULL) << 12,
                        extended->stx_ctime.tv_sec * NS_PER_SECOND + extended->stx_ctime.tv_nsec};
}

void file_times_after_syscall(const Syscall *call)
{
    struct vki_stat *plain = (struct vki_stat *)call_value(call, ARG_STAT);
    struct vki_statx *extended = (struct vki_statx *)call_value(call, ARG_STATX);

    if (call->result != 0 || (!plain && !extended)) {
        return;
    }
    const HChar *path = core_string(call_value(call, ARG_PATH));
    Bool has_path = path && path[0];
    FileStatus file = status_of(plain, extended);

    if (!is_passing(&file, has_path ? -1 : (Int)call->args[0])) {
        if (file.changed_ns >= run_start_ns) {
            noise_add(NOISE_FILE_TIME);
        }
    } else if (clock_is_virtual()) {
        pin(plain, extended);
    }
}
