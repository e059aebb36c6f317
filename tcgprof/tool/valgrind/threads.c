/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/threads.h"

#include "pub_tool_threadstate.h"

/* The core's own declarations are not installed. */
enum {
    THREAD_STARTING = 1,
    THREAD_YIELDING = 4,
    TRY_FAIR_SCHEDULING = 2,
};

/* How the core's ThreadState begins. */
typedef struct {
    ThreadId tid;
    Int status;
} ThreadHead;

extern Int VG_(clo_fair_sched);
extern ThreadHead *VG_(get_ThreadState)(ThreadId tid);
extern Bool VG_(is_exiting)(ThreadId tid);
extern void VG_(acquire_BigLock)(ThreadId tid, const HChar *who);
extern void VG_(release_BigLock)(ThreadId tid, Int state, const HChar *who);
extern SysRes VG_(do_sys_sigprocmask)(ThreadId tid, Int how, vki_sigset_t *set, vki_sigset_t *old);
extern const void *core_syscall_entry(UInt number) __asm__("vgModuleLocal_get_linux_syscall_entry");

#define LAGGARD_WAIT_NS 20000

static ThreadId last_to_wake;

void core_schedule_fairly(void)
{
    VG_(clo_fair_sched) = TRY_FAIR_SCHEDULING;
}

Bool core_knows_syscall(UWord number)
{
    return core_syscall_entry(number) != NULL;
}

Long core_call_kernel(ThreadId tid, UWord number, const UWord args[6])
{
    VG_(release_BigLock)(tid, THREAD_YIELDING, "tcgprof");

    Long result = core_syscall(number, args[0], args[1], args[2], args[3], args[4], args[5]);

    VG_(acquire_BigLock)(tid, "tcgprof");
    last_to_wake = tid;
    return result;
}

void core_sleep(ThreadId tid, UInt *word, ULong timeout_ns)
{
    struct vki_timespec timeout = timespec_of(timeout_ns);

    core_call_kernel(
        tid, __NR_futex,
        (UWord[6]){(UWord)word, VKI_FUTEX_WAIT | VKI_FUTEX_PRIVATE_FLAG, 0, (UWord)&timeout});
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

    core_call_kernel(tid, __NR_ppoll, (UWord[6]){(UWord)fds, count, (UWord)&timeout});
}

Bool core_has_slept(ThreadId tid)
{
    Bool slept = last_to_wake == tid;

    last_to_wake = VG_INVALID_THREADID;
    return slept;
}

void core_wait_for_laggard(void)
{
    const struct vki_timespec moment = timespec_of(LAGGARD_WAIT_NS);

    for (ThreadId tid = 1; tid < VG_N_THREADS; tid++) {
        Int status = VG_(get_ThreadState)(tid)->status;

        if (status == THREAD_STARTING || status == THREAD_YIELDING) {
            core_syscall(__NR_nanosleep, (UWord)&moment, 0, 0, 0, 0, 0);
            return;
        }
    }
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

Bool core_take_signal(Int number, vki_siginfo_t *info)
{
    const struct vki_timespec at_once = {0};
    ULong set = SIGNAL_BIT(number);

    return core_syscall(__NR_rt_sigtimedwait, (UWord)&set, (UWord)info, (UWord)&at_once, sizeof set,
                        0, 0) == number;
}
