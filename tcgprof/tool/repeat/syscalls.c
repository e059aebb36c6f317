/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/syscalls.h"

enum {
    MSG_DONTWAIT = 0x40,
    WNOHANG = 1,
    LOCK_NB = 4,
};

#define RECEIVES(...) .waits = WAITS_INPUT, .args = {ARG_SOURCE, __VA_ARGS__}

/* clang-format off */
static const SyscallInfo table[] = {
    /* Files and descriptors. */
    [__NR_open] = {.returns = RETURNS_OPENED, .args = {ARG_PATH}},
    [__NR_openat] = {.returns = RETURNS_OPENED, .args = {[1] = ARG_PATH}},
    [__NR_stat] = {.args = {ARG_PATH}},
    [__NR_lstat] = {.args = {ARG_PATH}},
    [__NR_access] = {.args = {ARG_PATH}},
    [__NR_readlink] = {.args = {ARG_PATH}},
    [__NR_faccessat] = {.args = {[1] = ARG_PATH}},
    [__NR_readlinkat] = {.args = {[1] = ARG_PATH}},
    [__NR_newfstatat] = {.args = {ARG_EXAMINED, ARG_PATH}},
    [__NR_statx] = {.args = {ARG_EXAMINED, ARG_PATH}},
    [__NR_fstat] = {.args = {ARG_EXAMINED}},
    [__NR_ioctl] = {.args = {ARG_EXAMINED}},
    [__NR_close] = {.args = {ARG_CLOSED}},
    [__NR_close_range] = {.args = {ARG_CLOSED, ARG_LAST}},
    [__NR_dup] = {.returns = RETURNS_COPY},
    [__NR_dup2] = {.returns = RETURNS_COPY},
    [__NR_dup3] = {.returns = RETURNS_COPY},
    [__NR_pipe] = {.args = {ARG_PAIR}},
    [__NR_pipe2] = {.args = {ARG_PAIR}},
    [__NR_socketpair] = {.args = {[3] = ARG_PAIR}},
    [__NR_eventfd] = {.returns = RETURNS_PRIVATE},
    [__NR_eventfd2] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_create] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_create1] = {.returns = RETURNS_PRIVATE},
    [__NR_epoll_ctl] = {.args = {[2] = ARG_WATCHED}},
    /* Reading, and waiting for descriptors. */
    [__NR_read] = {RECEIVES()},
    [__NR_readv] = {RECEIVES()},
    [__NR_pread64] = {RECEIVES()},
    [__NR_preadv] = {RECEIVES()},
    [__NR_preadv2] = {RECEIVES()},
    [__NR_splice] = {RECEIVES()},
    [__NR_accept] = {RECEIVES()},
    [__NR_accept4] = {RECEIVES()},
    [__NR_recvfrom] = {RECEIVES([3] = ARG_FLAGS), .no_wait = MSG_DONTWAIT},
    [__NR_recvmsg] = {RECEIVES([2] = ARG_FLAGS), .no_wait = MSG_DONTWAIT},
    [__NR_recvmmsg] = {RECEIVES([3] = ARG_FLAGS), .no_wait = MSG_DONTWAIT},
    [__NR_poll] = {WAITS_POLL, .args = {[2] = ARG_MILLISECONDS}},
    [__NR_ppoll] = {WAITS_POLL, .args = {[2] = ARG_TIMESPEC, ARG_MASK}},
    [__NR_select] = {WAITS_SELECT, .args = {[4] = ARG_TIMEVAL}},
    [__NR_pselect6] = {WAITS_SELECT, .args = {[4] = ARG_TIMESPEC, ARG_MASK_REF}},
    [__NR_epoll_wait] = {WAITS_EPOLL, .args = {[3] = ARG_MILLISECONDS}},
    [__NR_epoll_pwait] = {WAITS_EPOLL, .args = {[3] = ARG_MILLISECONDS, ARG_MASK}},
    /* Other waits. */
    [__NR_futex] = {.waits = WAITS_FUTEX},
    [__NR_sched_yield] = {.waits = WAITS_TIME},
    [__NR_nanosleep] = {WAITS_TIME, .args = {ARG_TIMESPEC}},
    [__NR_clock_nanosleep] = {WAITS_TIME, .args = {ARG_CLOCK, ARG_FLAGS, ARG_TIMESPEC}},
    [__NR_flock] = {WAITS_PROCESS, .args = {[1] = ARG_FLAGS}, .no_wait = LOCK_NB},
    [__NR_msgrcv] = {.waits = WAITS_PROCESS},
    [__NR_semop] = {.waits = WAITS_PROCESS},
    [__NR_semtimedop] = {.waits = WAITS_PROCESS},
    [__NR_mq_timedreceive] = {WAITS_PROCESS, .args = {[4] = ARG_DEADLINE}},
    [__NR_mq_timedsend] = {.args = {[4] = ARG_DEADLINE}},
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
    [__NR_clock_gettime] = {.reads = READS_CLOCK},
    [__NR_gettimeofday] = {.reads = READS_CLOCK},
    [__NR_time] = {.reads = READS_CLOCK},
    [__NR_times] = {.reads = READS_CLOCK},
    [__NR_getrusage] = {.reads = READS_CLOCK},
    [__NR_alarm] = {.args = {ARG_TIMER}},
    [__NR_setitimer] = {.args = {[1] = ARG_TIMER}},
    [__NR_timer_create] = {.args = {[1] = ARG_SIGEVENT}},
    [__NR_timer_settime] = {.args = {[2] = ARG_SETTING}},
    [__NR_timerfd_settime] = {.args = {[2] = ARG_SETTING}},
    [__NR_getrandom] = {.reads = READS_RANDOM},
    [__NR_sysinfo] = {.reads = READS_MACHINE},
    [__NR_getcpu] = {.reads = READS_MACHINE},
    /* Processes and threads. */
    [__NR_clone] = {.returns = RETURNS_PROCESS},
    [__NR_fork] = {.returns = RETURNS_PROCESS},
    [__NR_vfork] = {.returns = RETURNS_PROCESS},
    [__NR_wait4] = {WAITS_CHILD, .returns = RETURNS_ID, .args = {ARG_PID, [2] = ARG_FLAGS}, WNOHANG},
    [__NR_waitid] = {WAITS_CHILD, .args = {[1] = ARG_PID, ARG_SIGINFO, ARG_FLAGS}, WNOHANG},
    [__NR_getpid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_gettid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getppid] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getpgrp] = {.reads = READS_ID, RETURNS_ID},
    [__NR_getpgid] = {.reads = READS_ID, RETURNS_ID, {ARG_PID}},
    [__NR_getsid] = {.reads = READS_ID, RETURNS_ID, {ARG_PID}},
    [__NR_setsid] = {.returns = RETURNS_ID},
    [__NR_set_tid_address] = {.returns = RETURNS_ID},
    [__NR_setpgid] = {.args = {ARG_PID, ARG_PID}},
    [__NR_prlimit64] = {.args = {ARG_PID}},
    [__NR_getpriority] = {.args = {[1] = ARG_PID}},
    [__NR_setpriority] = {.args = {[1] = ARG_PID}},
    [__NR_ioprio_get] = {.args = {[1] = ARG_PID}},
    [__NR_ioprio_set] = {.args = {[1] = ARG_PID}},
    [__NR_sched_getparam] = {.args = {ARG_PID}},
    [__NR_sched_setparam] = {.args = {ARG_PID}},
    [__NR_sched_getscheduler] = {.args = {ARG_PID}},
    [__NR_sched_setscheduler] = {.args = {ARG_PID}},
    [__NR_sched_getattr] = {.args = {ARG_PID}},
    [__NR_sched_setattr] = {.args = {ARG_PID}},
    [__NR_sched_rr_get_interval] = {.args = {ARG_PID}},
    [__NR_get_robust_list] = {.args = {ARG_PID}},
    [__NR_ptrace] = {.args = {[1] = ARG_PID}},
    [__NR_process_vm_readv] = {.args = {ARG_PID}},
    [__NR_process_vm_writev] = {.args = {ARG_PID}},
    [__NR_perf_event_open] = {.args = {[1] = ARG_PID}},
#ifdef __NR_pidfd_open
    [__NR_pidfd_open] = {.args = {ARG_PID}},
#endif
};

/* These take the place of a call's row when the bits `mask` of one argument have a value. */
static const struct {
    UWord number, index, mask, value;
    SyscallInfo info;
} variants[] = {
    /* Valgrind runs a vfork as a fork. */
    {__NR_clone, 0, VKI_CLONE_VM | VKI_CLONE_VFORK, VKI_CLONE_VM, {.returns = RETURNS_THREAD}},
    {__NR_read, 2, ~0UL, 0, {.args = {ARG_SOURCE}}},
    {__NR_fcntl, 1, ~0U, VKI_F_SETLKW, {.waits = WAITS_PROCESS}},
    {__NR_fcntl, 1, ~0U, VKI_F_OFD_SETLKW, {.waits = WAITS_PROCESS}},
    {__NR_fcntl, 1, ~0U, VKI_F_SETOWN, {.args = {[2] = ARG_PID}}},
    {__NR_fcntl, 1, ~0U, VKI_F_GETOWN, {.returns = RETURNS_ID}},
    {__NR_ioctl, 1, ~0U, VKI_TIOCSPGRP, {.args = {ARG_EXAMINED, [2] = ARG_ID_IN}}},
    {__NR_ioctl, 1, ~0U, VKI_TIOCGPGRP, {.args = {ARG_EXAMINED, [2] = ARG_ID_OUT}}},
};
/* clang-format on */

const SyscallInfo *syscall_info(const Syscall *call)
{
    static const SyscallInfo plain;

    for (UInt i = 0; i < COUNT_OF(variants); i++) {
        if (variants[i].number == call->number &&
            (call->args[variants[i].index] & variants[i].mask) == variants[i].value) {
            return &variants[i].info;
        }
    }
    return call->number < COUNT_OF(table) ? &table[call->number] : &plain;
}
