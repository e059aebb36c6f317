/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The program's system calls, on their way to Valgrind and back. */
#ifndef TCGPROF_HOST_SYSCALL_H
#define TCGPROF_HOST_SYSCALL_H

#include "valgrind/core.h"
#include "host/host.h"

/* The kernel's calls that are newer than the oldest Valgrind that the tool is built with. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*): these are the kernel's names. */
#define __NR_pidfd_open 434
#define __NR_openat2 437
#define __NR_pidfd_getfd 438
#define __NR_epoll_pwait2 441
#define __NR_futex_waitv 449
#define __NR_fchmodat2 452
#define __NR_futex_wake 454
#define __NR_futex_wait 455
#define __NR_futex_requeue 456
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

/* The kernel's errors that Valgrind's headers lack. */
enum {
    ERROR_DEADLOCK = 35,
    ERROR_NOT_SOCKET = 88,
    ERROR_NOT_SUPPORTED = 95,
    ERROR_TIMED_OUT = 110,
    ERROR_IN_PROGRESS = 115,
};

typedef struct {
    ThreadId tid;
    UWord number;
    UWord args[6];
    Long result; /* as the kernel gives it: -errno on failure */
} Syscall;

/* As the result of a skipped call: deliver a pending signal, then make the call again. */
#define SYSCALL_RESTART (-512)

typedef struct {
    /* May change the number and arguments, or set the result and return True to skip the call. */
    Bool (*before)(Syscall *call);
    /* Follows every call that ran to an end, with its first arguments. May change the result. */
    void (*after)(Syscall *call);
} SyscallHooks;

void syscall_start(SyscallHooks hooks);

/* Its ThreadId may be that of a thread which a fork ended in the middle of a call. */
void syscall_thread_created(ThreadId tid);

/* The call that the thread is in, or NULL. */
const Syscall *syscall_in_flight(ThreadId tid);

/* A signal that the thread will never see may have interrupted its call, which then starts again.
 */
void syscall_forget_signal(ThreadId tid);

/* As in CoreHooks. */
void syscall_run(ThreadId tid, UInt reason);

/* Must be called before a signal frame is built, so that it holds the program's own registers. */
void syscall_finish(ThreadId tid);

#endif
