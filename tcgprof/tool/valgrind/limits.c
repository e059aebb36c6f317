/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/limits.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"

#include "valgrind/core.h"

/* The core's own declarations are not installed. Its descriptors begin at `fd_hard_limit`. */
extern Int VG_(fd_soft_limit);
extern Int VG_(fd_hard_limit);
extern struct vki_rlimit VG_(client_rlimit_stack);

static ULong hard_limit; /* the program's, on descriptors */

void limits_start(void)
{
    const Inherited *inherited = &options.inherited;

    hard_limit = VG_(fd_hard_limit);
    if (inherited->exec_count) {
        hard_limit = MIN(hard_limit, inherited->descriptors_hard);
        VG_(fd_soft_limit) = (Int)MIN(hard_limit, inherited->descriptors_soft);
    }
}

Long limits_on_descriptors(const struct vki_rlimit *wanted, struct vki_rlimit *old)
{
    struct vki_rlimit before = {VG_(fd_soft_limit), hard_limit};
    ULong most = VG_(geteuid)() == 0 ? (ULong)VG_(fd_hard_limit) : hard_limit;

    if (wanted && wanted->rlim_cur > wanted->rlim_max) {
        return -VKI_EINVAL;
    }
    if (wanted && wanted->rlim_max > most) {
        return -VKI_EPERM;
    }
    if (wanted) {
        VG_(fd_soft_limit) = (Int)wanted->rlim_cur;
        hard_limit = wanted->rlim_max;
    }
    if (old) {
        *old = before;
    }
    return 0;
}

void limits_before_exec(Inherited *inherited)
{
    struct vki_rlimit real = {0};

    core_syscall(__NR_getrlimit, VKI_RLIMIT_NOFILE, (UWord)&real, 0, 0, 0, 0);
    if (inherited) {
        /* The next core raises it again, and so has its descriptors where this one has. */
        real.rlim_cur = VG_(fd_hard_limit);
        inherited->descriptors_soft = VG_(fd_soft_limit);
        inherited->descriptors_hard = hard_limit;
    } else {
        real.rlim_cur = VG_(fd_soft_limit);
        real.rlim_max = hard_limit < (ULong)VG_(fd_hard_limit) ? hard_limit : real.rlim_max;
    }
    core_syscall(__NR_setrlimit, VKI_RLIMIT_NOFILE, (UWord)&real, 0, 0, 0, 0);
    core_syscall(__NR_setrlimit, VKI_RLIMIT_STACK, (UWord)&VG_(client_rlimit_stack), 0, 0, 0, 0);
}
