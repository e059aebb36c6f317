/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/syscalls.h"

/* The kernel's, where Valgrind's headers lack them. */
enum {
    MSG_DONTWAIT = 0x40,
    SPLICE_F_NONBLOCK = 2,
    RWF_NOWAIT = 8,
    WNOHANG = 1,
    LOCK_NB = 4,
    CLOSE_RANGE_CLOEXEC = 4,
    SO_PEERCRED = 17,
    SO_TIMESTAMP = 29,
    SO_TIMESTAMPNS = 35,
    SO_TIMESTAMPING = 37,
    SO_TIMESTAMP_NEW = 63, /* and the other two after it */
    TIOCGSID = 0x5429,
    FIOSETOWN = 0x8901,
    FIOGETOWN = 0x8903,
    FLOCK_PID_OFFSET = 24,
};

#define TCGETS2 0x802c542aU
#define FS_IOC_FSGETXATTR 0x801c581fU
#define FS_IOC_FSSETXATTR 0x401c5820U

/* clang-format off */

/* These two lists wait for nothing, and their results follow from the program and from files. */
static const UShort descriptor_calls[] = {
    __NR_fadvise64, __NR_fallocate, __NR_fchdir, __NR_fchmod, __NR_fchown, __NR_fcntl,
    __NR_fdatasync, __NR_fgetxattr, __NR_flistxattr, __NR_fremovexattr, __NR_fsetxattr, __NR_fsync,
    __NR_ftruncate, __NR_getcwd, __NR_lseek, __NR_pwrite64, __NR_pwritev, __NR_readahead, __NR_sync,
    __NR_sync_file_range, __NR_syncfs,
    /* These count when they are read. */
    __NR_inotify_rm_watch, __NR_listen, __NR_setsockopt, __NR_shutdown,
};

static const UShort private_calls[] = {
    /* New descriptors, which count when they are read. */
    __NR_inotify_init, __NR_inotify_init1, __NR_memfd_create, __NR_signalfd, __NR_signalfd4,
    __NR_socket,
    /* Memory. */
    __NR_brk, __NR_get_mempolicy, __NR_madvise, __NR_mbind, __NR_membarrier, __NR_mlock,
    __NR_mlock2, __NR_mlockall, __NR_mmap, __NR_mprotect, __NR_mremap, __NR_msync, __NR_munlock,
    __NR_munlockall, __NR_munmap, __NR_pkey_alloc, __NR_pkey_free, __NR_pkey_mprotect,
    __NR_set_mempolicy,
    /* The process and its user. */
    __NR_arch_prctl, __NR_exit, __NR_exit_group, __NR_getegid,
    __NR_geteuid, __NR_getgid, __NR_getgroups, __NR_getresgid, __NR_getresuid, __NR_getrlimit,
    __NR_getuid, __NR_personality, __NR_prctl, __NR_rt_sigaction, __NR_rt_sigprocmask,
    __NR_rt_sigreturn, __NR_sched_get_priority_max, __NR_sched_get_priority_min,
    __NR_set_robust_list, __NR_setfsgid, __NR_setfsuid, __NR_setgid, __NR_setgroups, __NR_setregid,
    __NR_setresgid, __NR_setresuid, __NR_setreuid, __NR_setrlimit, __NR_setuid, __NR_sigaltstack,
    __NR_timer_delete, __NR_umask, __NR_uname,
};

#define RECEIVES(...) .waits = WAITS_INPUT, .args = {ARG_SOURCE, __VA_ARGS__}
#define UNVOUCHED .reads = READS_UNKNOWN
#define PATH_FIRST .args = {ARG_PATH}
#define PATH_SECOND .args = {[1] = ARG_PATH}

/* A call that is neither here nor above has the row {UNVOUCHED}. */
static const SyscallInfo table[HOST_SYSCALL_LIMIT] = {
    /* Files and descriptors. */
    [__NR_open] = {.returns = RETURNS_OPENED, .args = {ARG_PATH}},
    [__NR_creat] = {.returns = RETURNS_OPENED, .args = {ARG_PATH}},
    [__NR_openat] = {.returns = RETURNS_OPENED, .args = {[1] = ARG_PATH}},
    [__NR_openat2] = {.returns = RETURNS_OPENED, .args = {[1] = ARG_PATH}},
    [__NR_stat] = {.args = {ARG_PATH, ARG_STAT}},
    [__NR_lstat] = {.args = {ARG_PATH, ARG_STAT}},
    [__NR_access] = {PATH_FIRST},       [__NR_chdir] = {PATH_FIRST},
    [__NR_chmod] = {PATH_FIRST},        [__NR_chown] = {PATH_FIRST},
    [__NR_chroot] = {PATH_FIRST},       [__NR_execve] = {PATH_FIRST},
    [__NR_getxattr] = {PATH_FIRST},     [__NR_lchown] = {PATH_FIRST},
    [__NR_lgetxattr] = {PATH_FIRST},    [__NR_listxattr] = {PATH_FIRST},
    [__NR_llistxattr] = {PATH_FIRST},   [__NR_lremovexattr] = {PATH_FIRST},
    [__NR_lsetxattr] = {PATH_FIRST},    [__NR_mkdir] = {PATH_FIRST},
    [__NR_mknod] = {PATH_FIRST},        [__NR_removexattr] = {PATH_FIRST},
    [__NR_rmdir] = {PATH_FIRST},        [__NR_setxattr] = {PATH_FIRST},
    [__NR_truncate] = {PATH_FIRST},     [__NR_unlink] = {PATH_FIRST},
    [__NR_utime] = {PATH_FIRST},        [__NR_utimes] = {PATH_FIRST},
    [__NR_execveat] = {PATH_SECOND},    [__NR_fchmodat] = {PATH_SECOND},
    [__NR_fchmodat2] = {PATH_SECOND},   [__NR_fchownat] = {PATH_SECOND},
    [__NR_futimesat] = {PATH_SECOND},   [__NR_inotify_add_watch] = {PATH_SECOND},
    [__NR_mkdirat] = {PATH_SECOND},     [__NR_mknodat] = {PATH_SECOND},
    [__NR_unlinkat] = {PATH_SECOND},    [__NR_utimensat] = {PATH_SECOND},
    [__NR_link] = {.args = {ARG_PATH, ARG_PATH}},
    [__NR_rename] = {.args = {ARG_PATH, ARG_PATH}},
    [__NR_symlink] = {.args = {ARG_PATH, ARG_PATH}},
    [__NR_symlinkat] = {.args = {ARG_PATH, [2] = ARG_PATH}},
    [__NR_linkat] = {.args = {[1] = ARG_PATH, [3] = ARG_PATH}},
    [__NR_renameat] = {.args = {[1] = ARG_PATH, [3] = ARG_PATH}},
    [__NR_renameat2] = {.args = {[1] = ARG_PATH, [3] = ARG_PATH}},
    [__NR_mount] = {UNVOUCHED, .args = {ARG_PATH, ARG_PATH}},
    [__NR_pivot_root] = {UNVOUCHED, .args = {ARG_PATH, ARG_PATH}},
    [__NR_umount2] = {UNVOUCHED, PATH_FIRST},
    [__NR_name_to_handle_at] = {UNVOUCHED, PATH_SECOND},
    [__NR_readlink] = {.args = {ARG_PATH, ARG_LINK}},
    [__NR_readlinkat] = {.args = {[1] = ARG_PATH, ARG_LINK}},
    [__NR_faccessat] = {PATH_SECOND},
    [__NR_faccessat2] = {PATH_SECOND},
    [__NR_newfstatat] = {.args = {ARG_EXAMINED, ARG_PATH, ARG_STAT}},
    [__NR_statx] = {.args = {ARG_EXAMINED, ARG_PATH, [4] = ARG_STATX}},
    [__NR_fstat] = {.args = {ARG_EXAMINED, ARG_STAT}},
    [__NR_ioctl] = {UNVOUCHED, .args = {ARG_EXAMINED}},
    [__NR_close] = {.args = {ARG_CLOSED}},
    [__NR_close_range] = {.args = {ARG_CLOSED, ARG_LAST}},
    [__NR_dup] = {.returns = RETURNS_COPY},
    [__NR_dup2] = {.returns = RETURNS_COPY, .args = {[1] = ARG_CLOSED}},
    [__NR_dup3] = {.returns = RETURNS_COPY, .args = {[1] = ARG_CLOSED}},
    [__NR_pipe] = {.args = {ARG_PAIR}},
    [__NR_pipe2] = {.args = {ARG_PAIR}},
    [__NR_socketpair] = {.args = {[3] = ARG_PAIR}},
    [__NR_eventfd] = {.returns = RETURNS_PRIVATE},
    [__NR_eventfd2] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_create] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_create1] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_ctl] = {.args = {[2] = ARG_WATCHED}},

    /* Reading and writing. */
    [__NR_read] = {RECEIVES(ARG_BUFFER)},
    [__NR_readv] = {RECEIVES(ARG_IOVEC)},
    [__NR_pread64] = {RECEIVES(ARG_BUFFER)},
    [__NR_preadv] = {RECEIVES(ARG_IOVEC)},
    [__NR_preadv2] = {RECEIVES(ARG_IOVEC, [5] = ARG_FLAGS), RWF_NOWAIT},
    [__NR_splice] = {RECEIVES([2] = ARG_SINK, [5] = ARG_FLAGS), SPLICE_F_NONBLOCK},
    [__NR_tee] = {RECEIVES(ARG_SINK, [3] = ARG_FLAGS), SPLICE_F_NONBLOCK},
    [__NR_vmsplice] = {RECEIVES([3] = ARG_FLAGS), SPLICE_F_NONBLOCK},
    [__NR_sendfile] = {WAITS_INPUT, .args = {ARG_SINK, ARG_SOURCE}},
    [__NR_accept] = {RECEIVES()},
    [__NR_accept4] = {RECEIVES()},
    [__NR_recvfrom] = {RECEIVES([3] = ARG_FLAGS), MSG_DONTWAIT},
    [__NR_recvmsg] = {RECEIVES(ARG_MESSAGE, ARG_FLAGS), MSG_DONTWAIT},
    [__NR_recvmmsg] = {RECEIVES(ARG_MESSAGE, ARG_COUNT, ARG_FLAGS), MSG_DONTWAIT},
    [__NR_copy_file_range] = {.args = {ARG_SOURCE}},
    [__NR_getdents] = {.args = {ARG_SOURCE}},
    [__NR_getdents64] = {.args = {ARG_SOURCE}},
    [__NR_getsockname] = {.args = {ARG_SOURCE}},
    [__NR_getpeername] = {.args = {ARG_SOURCE}},
    [__NR_getsockopt] = {.args = {ARG_SOURCE}},
    [__NR_write] = {.args = {ARG_SINK}},
    [__NR_writev] = {.args = {ARG_SINK}},
    [__NR_bind] = {.args = {[1] = ARG_ADDRESS}},
    [__NR_connect] = {.args = {ARG_SINK, ARG_ADDRESS}},
    [__NR_pwritev2] = {.args = {ARG_SINK, [5] = ARG_FLAGS}, RWF_NOWAIT},
    [__NR_sendto] = {.args = {ARG_SINK, [3] = ARG_FLAGS, ARG_ADDRESS}, MSG_DONTWAIT},
    [__NR_sendmsg] = {.args = {ARG_SINK, ARG_MESSAGE, ARG_FLAGS}, MSG_DONTWAIT},
    [__NR_sendmmsg] = {.args = {ARG_SINK, ARG_MESSAGE, ARG_COUNT, ARG_FLAGS}, MSG_DONTWAIT},

    /* Waiting. */
    [__NR_poll] = {WAITS_POLL, .args = {[2] = ARG_MILLISECONDS}},
    [__NR_ppoll] = {WAITS_POLL, .args = {[2] = ARG_TIMESPEC, ARG_MASK}},
    [__NR_select] = {WAITS_SELECT, .args = {[4] = ARG_TIMEVAL}},
    [__NR_pselect6] = {WAITS_SELECT, .args = {[4] = ARG_TIMESPEC, ARG_MASK_REF}},
    [__NR_epoll_wait] = {WAITS_EPOLL, .args = {[3] = ARG_MILLISECONDS}},
    [__NR_epoll_pwait] = {WAITS_EPOLL, .args = {[3] = ARG_MILLISECONDS, ARG_MASK}},
    [__NR_epoll_pwait2] = {WAITS_EPOLL, .args = {[3] = ARG_TIMESPEC, ARG_MASK}},
    [__NR_futex] = {.waits = WAITS_FUTEX},
    [__NR_sched_yield] = {.waits = WAITS_TIME},
    [__NR_nanosleep] = {WAITS_TIME, .args = {ARG_TIMESPEC}},
    [__NR_clock_nanosleep] = {WAITS_TIME, .args = {ARG_CLOCK, ARG_FLAGS, ARG_TIMESPEC}},
    [__NR_flock] = {WAITS_PROCESS, .args = {[1] = ARG_FLAGS}, LOCK_NB},
    [__NR_msgrcv] = {WAITS_PROCESS, UNVOUCHED},
    [__NR_semop] = {WAITS_PROCESS, UNVOUCHED},
    [__NR_semtimedop] = {WAITS_PROCESS, UNVOUCHED, .args = {[3] = ARG_TIMESPEC}},
    [__NR_io_getevents] = {WAITS_PROCESS, UNVOUCHED, .args = {[4] = ARG_TIMESPEC}},
    [__NR_mq_timedreceive] = {WAITS_PROCESS, UNVOUCHED, .args = {[4] = ARG_DEADLINE}},
    [__NR_mq_timedsend] = {WAITS_PROCESS, UNVOUCHED, .args = {[4] = ARG_DEADLINE}},

    /* Signals. */
    [__NR_kill] = {.args = {ARG_PID, ARG_SIGNAL}},
    [__NR_tkill] = {.args = {ARG_TID, ARG_SIGNAL}},
    [__NR_tgkill] = {.args = {ARG_PID, ARG_TID, ARG_SIGNAL}},
    [__NR_rt_sigqueueinfo] = {.args = {ARG_PID, ARG_SIGNAL}},
    [__NR_rt_tgsigqueueinfo] = {.args = {ARG_PID, ARG_TID, ARG_SIGNAL}},
    [__NR_pause] = {.waits = WAITS_SIGNAL},
    [__NR_rt_sigsuspend] = {WAITS_SIGNAL, .args = {ARG_MASK}},
    [__NR_rt_sigtimedwait] = {WAITS_SIGNAL, .args = {ARG_ACCEPTED, ARG_SIGINFO, ARG_TIMESPEC}},

    /* Clocks, timers, randomness and the machine. */
    [__NR_clock_gettime] = {.reads = READS_CLOCK, .args = {ARG_CLOCK}},
    [__NR_clock_getres] = {.args = {ARG_CLOCK}},
    [__NR_gettimeofday] = {.reads = READS_CLOCK},
    [__NR_time] = {.reads = READS_CLOCK},
    [__NR_times] = {.reads = READS_CLOCK},
    [__NR_getrusage] = {.reads = READS_CLOCK},
    [__NR_adjtimex] = {.reads = READS_CLOCK, .args = {ARG_TIMEX}},
    [__NR_clock_adjtime] = {.reads = READS_CLOCK, .args = {ARG_CLOCK, ARG_TIMEX}},
    [__NR_alarm] = {.reads = READS_CLOCK, .args = {ARG_TIMER}},
    [__NR_setitimer] = {.args = {[1] = ARG_TIMER, ARG_TIME_LEFT}},
    [__NR_getitimer] = {.args = {[1] = ARG_TIME_LEFT}},
    [__NR_timer_create] = {.args = {ARG_CLOCK, ARG_SIGEVENT}},
    [__NR_timer_settime] = {.args = {[2] = ARG_SETTING, ARG_TIME_LEFT}},
    [__NR_timer_gettime] = {.args = {[1] = ARG_TIME_LEFT}},
    [__NR_timerfd_create] = {.args = {ARG_CLOCK}},
    [__NR_timerfd_settime] = {.args = {[2] = ARG_SETTING, ARG_TIME_LEFT}},
    [__NR_timerfd_gettime] = {.args = {[1] = ARG_TIME_LEFT}},
    [__NR_getrandom] = {.reads = READS_RANDOM},
    [__NR_sysinfo] = {.reads = READS_MACHINE},
    [__NR_getcpu] = {.reads = READS_MACHINE},
    [__NR_statfs] = {.reads = READS_MACHINE, .args = {ARG_PATH, ARG_STATFS}},
    [__NR_fstatfs] = {.reads = READS_MACHINE, .args = {[1] = ARG_STATFS}},

    /* Processes and threads. */
    [__NR_clone] = {.returns = RETURNS_PROCESS},
    [__NR_fork] = {.returns = RETURNS_PROCESS},
    [__NR_vfork] = {.returns = RETURNS_PROCESS},
    [__NR_wait4] = {WAITS_CHILD, .returns = RETURNS_ID, {ARG_PID, [2] = ARG_FLAGS}, WNOHANG},
    [__NR_waitid] = {WAITS_CHILD, .args = {[1] = ARG_PID, ARG_SIGINFO, ARG_FLAGS}, WNOHANG},
    [__NR_getpid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_gettid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getppid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getpgrp] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getpgid] = {.reads = READS_ID, RETURNS_ID, {ARG_PID}},
    [__NR_getsid] = {.reads = READS_ID, RETURNS_ID, {ARG_PID}},
    [__NR_setsid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_set_tid_address] = {.returns = RETURNS_ID},
    [__NR_setpgid] = {.args = {ARG_PID, ARG_PID}},
    [__NR_capget] = {.args = {ARG_HOLDS_ID}, .id_offset = sizeof(Int)},
    [__NR_capset] = {.args = {ARG_HOLDS_ID}, .id_offset = sizeof(Int)},
    [__NR_prlimit64] = {.args = {ARG_PID}},
    [__NR_getpriority] = {.args = {[1] = ARG_PID}},
    [__NR_setpriority] = {.args = {[1] = ARG_PID}},
    [__NR_ioprio_get] = {.args = {[1] = ARG_PID}},
    [__NR_ioprio_set] = {.args = {[1] = ARG_PID}},
    [__NR_sched_getaffinity] = {.args = {ARG_PID}},
    [__NR_sched_setaffinity] = {.args = {ARG_PID}},
    [__NR_sched_getparam] = {.args = {ARG_PID}},
    [__NR_sched_setparam] = {.args = {ARG_PID}},
    [__NR_sched_getscheduler] = {.args = {ARG_PID}},
    [__NR_sched_setscheduler] = {.args = {ARG_PID}},
    [__NR_sched_getattr] = {.args = {ARG_PID}},
    [__NR_sched_setattr] = {.args = {ARG_PID}},
    [__NR_sched_rr_get_interval] = {.args = {ARG_PID}},
    [__NR_get_robust_list] = {.args = {ARG_PID}},
    [__NR_pidfd_open] = {.args = {ARG_PID}},
    [__NR_kcmp] = {UNVOUCHED, .args = {ARG_PID, ARG_PID}},
    [__NR_migrate_pages] = {UNVOUCHED, .args = {ARG_PID}},
    [__NR_move_pages] = {UNVOUCHED, .args = {ARG_PID}},
    [__NR_ptrace] = {UNVOUCHED, .args = {[1] = ARG_PID}},
    [__NR_process_vm_readv] = {UNVOUCHED, .args = {ARG_PID}},
    [__NR_process_vm_writev] = {UNVOUCHED, .args = {ARG_PID}},
    [__NR_perf_event_open] = {UNVOUCHED, .args = {[1] = ARG_PID}},

    /*
     * With io_uring the kernel reads, writes and waits unseen, and Valgrind before 3.23 stops every
     * thread meanwhile. The others would go around the scheduler.
     */
    [__NR_io_uring_setup] = {.returns = RETURNS_ENOSYS},
    [__NR_io_uring_enter] = {.returns = RETURNS_ENOSYS},
    [__NR_io_uring_register] = {.returns = RETURNS_ENOSYS},
    [__NR_clone3] = {.returns = RETURNS_ENOSYS},
    [__NR_futex_waitv] = {.returns = RETURNS_ENOSYS},
    [__NR_futex_wake] = {.returns = RETURNS_ENOSYS},
    [__NR_futex_wait] = {.returns = RETURNS_ENOSYS},
    [__NR_futex_requeue] = {.returns = RETURNS_ENOSYS},

    /* Valgrind refuses it too, but asks for a bug report, and system emulators probe for it. */
    [__NR_seccomp] = {.returns = RETURNS_ENOSYS},
};

#define FCNTL(command) __NR_fcntl, 1, ~0U, command
#define IOCTL(request) __NR_ioctl, 1, ~0U, request
#define SETSOCKOPT(option) __NR_setsockopt, 2, ~0U, option

/* These take the place of a call's row when the bits `mask` of one argument have a value. */
static const struct {
    UInt number, index, mask, value;
    SyscallInfo info;
} variants[] = {
    /* Valgrind runs a vfork as a fork. */
    {__NR_clone, 0, VKI_CLONE_VM | VKI_CLONE_VFORK, VKI_CLONE_VM, {.returns = RETURNS_THREAD}},
    {__NR_close_range, 2, CLOSE_RANGE_CLOEXEC, CLOSE_RANGE_CLOEXEC, {0}},
    {FCNTL(VKI_F_DUPFD), {.returns = RETURNS_COPY}},
    {FCNTL(VKI_F_DUPFD_CLOEXEC), {.returns = RETURNS_COPY}},
    {FCNTL(VKI_F_SETLKW), {.waits = WAITS_PROCESS}},
    {FCNTL(VKI_F_OFD_SETLKW), {.waits = WAITS_PROCESS}},
    {FCNTL(VKI_F_GETLK), {.args = {[2] = ARG_HOLDS_ID}, .id_offset = FLOCK_PID_OFFSET}},
    {FCNTL(VKI_F_OFD_GETLK), {.args = {[2] = ARG_HOLDS_ID}, .id_offset = FLOCK_PID_OFFSET}},
    {FCNTL(VKI_F_SETOWN), {.args = {[2] = ARG_PID}}},
    {FCNTL(VKI_F_GETOWN), {.returns = RETURNS_ID}},
    {FCNTL(VKI_F_SETOWN_EX), {.args = {[2] = ARG_HOLDS_ID}, .id_offset = sizeof(Int)}},
    {FCNTL(VKI_F_GETOWN_EX), {.args = {[2] = ARG_HOLDS_ID}, .id_offset = sizeof(Int)}},
    {IOCTL(VKI_TCGETS), {.args = {ARG_EXAMINED}}},
    {IOCTL(TCGETS2), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_TCSETS), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_TCSETSW), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_TCSETSF), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_TIOCGWINSZ), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_FIONBIO), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_FIOCLEX), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_FIONCLEX), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_FICLONE), {.args = {ARG_EXAMINED}}},
    {IOCTL(FS_IOC_FSGETXATTR), {.args = {ARG_EXAMINED}}},
    {IOCTL(FS_IOC_FSSETXATTR), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_BLKSSZGET), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_BLKGETSIZE64), {.args = {ARG_EXAMINED}}},
    {IOCTL(VKI_FIONREAD), {.args = {ARG_SOURCE}}},
    {IOCTL(VKI_TIOCSPGRP), {.args = {ARG_EXAMINED, [2] = ARG_HOLDS_ID}}},
    {IOCTL(VKI_TIOCGPGRP), {.reads = READS_ID, .args = {ARG_EXAMINED, [2] = ARG_HOLDS_ID}}},
    {IOCTL(TIOCGSID), {.reads = READS_ID, .args = {ARG_EXAMINED, [2] = ARG_HOLDS_ID}}},
    {IOCTL(VKI_SIOCSPGRP), {.args = {[2] = ARG_HOLDS_ID}}},
    {IOCTL(VKI_SIOCGPGRP), {.args = {[2] = ARG_HOLDS_ID}}},
    {IOCTL(FIOSETOWN), {.args = {[2] = ARG_HOLDS_ID}}},
    {IOCTL(FIOGETOWN), {.args = {[2] = ARG_HOLDS_ID}}},
    {__NR_getsockopt, 2, ~0U, SO_PEERCRED,
     {.reads = READS_ID, .args = {ARG_SOURCE, [3] = ARG_HOLDS_ID}}},
    {SETSOCKOPT(SO_TIMESTAMP), {UNVOUCHED}},
    {SETSOCKOPT(SO_TIMESTAMPNS), {UNVOUCHED}},
    {SETSOCKOPT(SO_TIMESTAMPING), {UNVOUCHED}},
    {SETSOCKOPT(SO_TIMESTAMP_NEW), {UNVOUCHED}},
    {SETSOCKOPT(SO_TIMESTAMP_NEW + 1), {UNVOUCHED}},
    {SETSOCKOPT(SO_TIMESTAMP_NEW + 2), {UNVOUCHED}},
};

/* clang-format on */

static const SyscallInfo unlisted = {UNVOUCHED};
static Bool is_listed[HOST_SYSCALL_LIMIT];
static Bool has_variants[HOST_SYSCALL_LIMIT];
static Bool is_shared[HOST_SYSCALL_LIMIT];

static void add_list(const UShort *numbers, UInt count, Bool are_shared)
{
    for (UInt i = 0; i < count; i++) {
        tl_assert(!is_listed[numbers[i]]);
        is_listed[numbers[i]] = True;
        is_shared[numbers[i]] = are_shared;
    }
}

static Bool row_is_shared(const SyscallInfo *info)
{
    Bool is_found = info->waits >= WAITS_INPUT && info->waits != WAITS_CHILD;

    for (UInt i = 0; i < COUNT_OF(info->args); i++) {
        is_found |=
            (info->args[i] >= ARG_PATH && info->args[i] <= ARG_LAST) || info->args[i] == ARG_STATFS;
    }
    return is_found;
}

void syscalls_start(void)
{
    static const SyscallInfo empty;

    for (UInt number = 0; number < HOST_SYSCALL_LIMIT; number++) {
        is_listed[number] = VG_(memcmp)(&table[number], &empty, sizeof empty) != 0;
        is_shared[number] = row_is_shared(&table[number]);
    }
    add_list(descriptor_calls, COUNT_OF(descriptor_calls), True);
    add_list(private_calls, COUNT_OF(private_calls), False);
    for (UInt i = 0; i < COUNT_OF(variants); i++) {
        tl_assert(is_listed[variants[i].number]);
        has_variants[variants[i].number] = True;
    }
}

const SyscallInfo *syscall_info(const Syscall *call)
{
    if (call->number >= HOST_SYSCALL_LIMIT || !is_listed[call->number]) {
        return &unlisted;
    }
    for (UInt i = 0; has_variants[call->number] && i < COUNT_OF(variants); i++) {
        if (variants[i].number == call->number &&
            (call->args[variants[i].index] & variants[i].mask) == variants[i].value) {
            return &variants[i].info;
        }
    }
    return &table[call->number];
}

Bool syscall_is_shared(const Syscall *call)
{
    return call->number == __NR_mmap ? !(call->args[3] & VKI_MAP_ANONYMOUS)
                                     : call->number < HOST_SYSCALL_LIMIT && is_shared[call->number];
}
