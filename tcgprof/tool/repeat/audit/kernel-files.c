/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/kernel-files.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_seqmatch.h"

#include "base/names.h"
#include "valgrind/core.h"

/* In statfs's f_type. */
enum {
    PROC_SUPER_MAGIC = 0x9fa0,
    SYSFS_MAGIC = 0x62656572,
};

static const HChar *const steady_files[] = {
    "/proc/filesystems",
    "/proc/self/cgroup",
    "/proc/self/cmdline",
    "/proc/self/comm",
    "/proc/self/fd",
    "/proc/self/limits",
    "/proc/self/mountinfo",
    "/proc/self/mounts",
    "/proc/self/task/*/comm",
    "/proc/sys/crypto/*",
    "/proc/sys/fs/nr_open",
    "/proc/sys/fs/pipe-max-size",
    "/proc/sys/kernel/cap_last_cap",
    "/proc/sys/kernel/ngroups_max",
    "/proc/sys/kernel/osrelease",
    "/proc/sys/kernel/ostype",
    "/proc/sys/kernel/overflow?id",
    "/proc/sys/kernel/pid_max",
    "/proc/sys/kernel/version",
    "/proc/sys/net/core/somaxconn",
    "/proc/sys/vm/*",
    "/proc/version",
    "/sys/devices/system/cpu",
    "/sys/devices/system/cpu/cpu*/cache/*",
    "/sys/devices/system/cpu/cpu*/topology/*",
    "/sys/devices/system/cpu/online",
    "/sys/devices/system/cpu/possible",
    "/sys/devices/system/cpu/present",
    "/sys/devices/system/node",
    "/sys/fs/cgroup/*cpu.max",
    "/sys/kernel/mm/transparent_hugepage/defrag",
    "/sys/kernel/mm/transparent_hugepage/*enabled",
    "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
};

static Bool is_within(const HChar *path, const HChar *folder)
{
    SizeT length = VG_(strlen)(folder);

    return starts_with(path, folder) && (path[length] == '/' || path[length] == '\0');
}

const HChar *kernel_file_path(Int fd)
{
    const HChar *path = descriptor_path(fd);
    struct vki_statfs system = {0};
    HChar own[32];

    VG_(sprintf)(own, "/proc/%d", VG_(getpid)());
    if (is_within(path, own)) {
        return name_printf("/proc/self%s", path + VG_(strlen)(own));
    }
    /* Other file systems are mounted within those folders, and those two can be elsewhere. */
    core_syscall(__NR_fstatfs, fd, (UWord)&system, 0, 0, 0, 0);
    if (is_within(path, "/proc") || is_within(path, "/sys") || system.f_type == PROC_SUPER_MAGIC ||
        system.f_type == SYSFS_MAGIC) {
        return name_intern(path);
    }
    return NULL;
}

Bool kernel_file_is_steady(const HChar *path)
{
    for (UInt i = 0; i < COUNT_OF(steady_files); i++) {
        if (VG_(string_match)(steady_files[i], path)) {
            return True;
        }
    }
    return False;
}
