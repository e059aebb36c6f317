/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/threads.h"

#include "pub_tool_threadstate.h"

/* The core's own declarations are not installed. These hold from 3.19 to 3.27. */
enum {
    THREAD_YIELDING = 4
};

extern Bool VG_(is_exiting)(ThreadId tid);
extern void VG_(acquire_BigLock)(ThreadId tid, const HChar *who);
extern void VG_(release_BigLock)(ThreadId tid, Int state, const HChar *who);
extern SysRes VG_(do_sys_sigprocmask)(ThreadId tid, Int how, vki_sigset_t *set, vki_sigset_t *old);

static ThreadId last_to_wake;

static void let_others_run(ThreadId tid, UWord number, UWord a1, UWord a2, UWord a3, UWord a4)
{
    VG_(release_BigLock)(tid, THREAD_YIELDING, "tcgprof");
    core_syscall(number, a1, a2, a3, a4, 0, 0);
    VG_(acquire_BigLock)(tid, "tcgprof");
    last_to_wake = tid;
}

void core_sleep(ThreadId tid, UInt *word, ULong timeout_ns)
{
    struct vki_timespec timeout = timespec_of(timeout_ns);

    let_others_run(tid, __NR_futex, (UWord)word, VKI_FUTEX_WAIT | VKI_FUTEX_PRIVATE_FLAG, 0,
                   (UWord)&timeout);
    *word = 0;
}

void core_wake(UInt *word)
{
    *word = 1;
    core_syscall(__NR_futex, (UWord)word, VKI_FUTEX_WAKE | VKI_FUTEX_PRIVATE_FLAG, 1, 0, 0, 0);
}

void core_sleep_on(ThreadId tid, struct vki_pollfd *fds, UInt count, ULong timeout_ns)
{
    struct vki_timespec timeout = timespec_of(timeout_ns);

    let_others_run(tid, __NR_ppoll, (UWord)fds, count, (UWord)&timeout, 0);
}

Bool core_has_slept(ThreadId tid)
{
    Bool slept = last_to_wake == tid;

    last_to_wake = VG_INVALID_THREADID;
    return slept;
}

Bool core_thread_exiting(ThreadId tid)
{
    return VG_(is_exiting)(tid);
}

ULong core_pending_signals(void)
{
    vki_sigset_t pending = {{0}};

    /* Outside a system call the core blocks every signal, so the kernel shows them all. */
    core_syscall(__NR_rt_sigpending, (UWord)&pending, sizeof pending, 0, 0, 0, 0);
    return pending.sig[0];
}

ULong core_blocked_signals(ThreadId tid)
{
    vki_sigset_t blocked = {{0}};

    VG_(do_sys_sigprocmask)(tid, VKI_SIG_SETMASK, NULL, &blocked);
    return blocked.sig[0];
}
