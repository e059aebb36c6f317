/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/forward.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_threadstate.h"

#include "repeat/pin/ids.h"
#include "repeat/sched/queue.h"
#include "repeat/sched/signals.h"

enum {
    SENT_BY_KERNEL = 0x80, /* SI_KERNEL */
    SENT_BY_SIGQUEUE = -1, /* SI_QUEUE */
    FORWARDED =
        -77, /* the kernel lets a thread send only negative codes; si_errno has the true one */
};

/* The kernel sends these to the thread that caused them. */
#define OWN_SIGNALS                                                                                \
    (SIGNAL_FAULTS | SIGNAL_BIT(VKI_SIGPIPE) | SIGNAL_BIT(VKI_SIGXFSZ) | SIGNAL_BIT(VKI_SIGXCPU) | \
     SIGNAL_BIT(VKI_SIGPROF) | SIGNAL_BIT(VKI_SIGVTALRM) | SIGNAL_BIT(VKI_SIGSYS))

/*
 * A timer's signal, or a real-time or queued one of the process's own, may be meant for one thread.
 * It would also pile up at the first thread, since its sender keeps the turn.
 */
static Bool is_for_process(const vki_siginfo_t *info)
{
    Int code = info->si_code;

    if (code == SENT_BY_SIGQUEUE || (code == VKI_SI_USER && info->si_signo >= VKI_SIGRTMIN)) {
        return ids_to_real(info->_sifields._kill._pid) != VG_(getpid)();
    }
    return code == VKI_SI_USER || code == SENT_BY_KERNEL ||
           (code > 0 && info->si_signo == VKI_SIGCHLD);
}

/* The first thread, if it is not `tid` and would take the signal. Any thread can die of one. */
static Task *rightful_taker(ThreadId tid, Int number)
{
    ThreadId first = ids_find_thread(ids_process());
    ULong bit = SIGNAL_BIT(number) & ~OWN_SIGNALS;
    Bool is_handled = core_signal_action(number).ksa_handler != VKI_SIG_DFL;
    Task *thread;

    for (Word place = 0; first != tid && (thread = queue_at(place)); place++) {
        if (thread->tid == first) {
            ULong blocked = thread->wait ? thread->wait->blocked : core_blocked_signals(first);

            return (thread->wait && thread->wait->accepted & bit) ||
                           (is_handled && signals_first_heeded(bit & ~blocked))
                       ? thread
                       : NULL;
        }
    }
    return NULL;
}

static Bool send(Int real_tid, const vki_siginfo_t *info)
{
    return core_syscall(__NR_rt_tgsigqueueinfo, VG_(getpid)(), real_tid, info->si_signo,
                        (UWord)info, 0, 0) == 0;
}

Bool forward_signal(ThreadId tid, const vki_siginfo_t *info)
{
    Task *first = is_for_process(info) ? rightful_taker(tid, info->si_signo) : NULL;
    vki_siginfo_t marked = *info;

    marked.si_errno = info->si_code;
    marked.si_code = FORWARDED;
    if (!first || !send(VG_(getpid)(), &marked)) {
        return False;
    }
    if (first->state == WAITING) {
        queue_set_state(first, READY);
    }
    return True;
}

Bool forward_pending_signal(ThreadId tid, Int number)
{
    vki_siginfo_t info;

    /* A real-time signal would go back at the end of its queue. */
    if (number >= VKI_SIGRTMIN || !rightful_taker(tid, number)) {
        return False;
    }
    /* Only its details tell whom it is for. If it has gone, another thread was quicker. */
    if (!core_take_signal(number, &info) || forward_signal(tid, &info)) {
        return True;
    }
    send(VG_(gettid)(), &info);
    return False;
}

void forward_restore(vki_siginfo_t *info)
{
    if (info->si_code == FORWARDED) {
        info->si_code = info->si_errno;
        info->si_errno = 0;
    }
}
