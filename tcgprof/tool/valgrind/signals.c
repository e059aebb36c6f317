/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/signals.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_machine.h"
#include "pub_tool_threadstate.h"

#include "valgrind/core.h"
#include "valgrind/threads.h"
#include "valgrind/wraps.h"

/* The core lets these through while the program's code runs, and blocks all others. */
#define UNBLOCKED_SIGNALS                                                        \
    (SIGNAL_BIT(VKI_SIGILL) | SIGNAL_BIT(VKI_SIGTRAP) | SIGNAL_BIT(VKI_SIGBUS) | \
     SIGNAL_BIT(VKI_SIGFPE) | SIGNAL_BIT(VKI_SIGSEGV) | SIGNAL_BIT(VKI_SIGSYS))
#define STOP_SIGNALS (SIGNAL_BIT(VKI_SIGTSTP) | SIGNAL_BIT(VKI_SIGTTIN) | SIGNAL_BIT(VKI_SIGTTOU))

typedef void Handler(Int number, vki_siginfo_t *info, struct vki_ucontext *context);

/* The most by which one instruction moves the stack pointer as it stores. */
#define LARGEST_PUSH_BYTES 1024

extern Word VG_(clo_valgrind_stacksize);
extern Bool VG_(am_addr_is_in_extensible_client_stack)(Addr address);
extern Bool VG_(extend_stack)(ThreadId tid, Addr address);

WRAP(Int, sigaction, Int number, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old);
WRAP(Bool, gdbserver_report_signal, vki_siginfo_t *info, ThreadId tid);
WRAP(void, sigframe_create, ThreadId tid, Bool on_altstack, Addr top, const vki_siginfo_t *info,
     const void *context, void *handler, UInt flags, const vki_sigset_t *mask, void *restorer);

SignalHooks signal_hooks;

/* The core's own handlers for UNBLOCKED_SIGNALS, by number. */
static Handler *core_handlers[VKI_SIGSYS + 1];

/* The core's handler for SIGSYS dies outside a system call, where CORE_SIGNAL is blocked. */
static Bool put_off_sigsys(vki_siginfo_t *info, struct vki_ucontext *context)
{
    if (!(context->uc_sigmask.sig[0] & SIGNAL_BIT(CORE_SIGNAL))) {
        return False;
    }
    context->uc_sigmask.sig[0] |= SIGNAL_BIT(VKI_SIGSYS);
    core_syscall(__NR_rt_tgsigqueueinfo, VG_(getpid)(), VG_(gettid)(), VKI_SIGSYS, (UWord)info, 0,
                 0);
    return True;
}

/*
 * A push that faults has not yet moved the stack pointer. The core grows the stack only down to the
 * red zone below that, and some hosts have none.
 */
static Bool grow_stack_for_push(const vki_siginfo_t *info)
{
    if (VG_STACK_REDZONE_SZB || info->si_signo != VKI_SIGSEGV || info->si_code != VKI_SEGV_MAPERR) {
        return False;
    }
    ThreadId tid = VG_(get_running_tid)();
    Addr address = (Addr)info->_sifields._sigfault._addr;

    return tid != VG_INVALID_THREADID && VG_(get_SP)(tid) - address <= LARGEST_PUSH_BYTES &&
           VG_(am_addr_is_in_extensible_client_stack)(address) &&
           VG_(extend_stack)(tid, VG_PGROUNDDN(address));
}

static void on_unblocked_signal(Int number, vki_siginfo_t *info, struct vki_ucontext *context)
{
    /* A fault's signal can be sent too, with a code that is not positive. */
    Bool is_done = number == VKI_SIGSYS ? put_off_sigsys(info, context)
                                        : info->si_code > 0 && signal_hooks.faulted &&
                                              signal_hooks.faulted(info, context);

    if (!is_done && !grow_stack_for_push(info)) {
        core_handlers[number](number, info, context);
    }
}

/*
 * Such a signal can come while the stack pointer is on the direct engine's shadow stack, so it gets
 * a stack of its own. The core checks that it gets back the action that it set.
 */
Int wrap_sigaction(Int number, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old)
{
    Handler *before = NULL;
    vki_sigaction_toK_t ours;

    if (number > 0 && number <= VKI_SIGSYS && UNBLOCKED_SIGNALS & SIGNAL_BIT(number)) {
        before = core_handlers[number];
        if (action && action->ksa_handler != VKI_SIG_DFL && action->ksa_handler != VKI_SIG_IGN) {
            core_handlers[number] = (Handler *)(void *)action->ksa_handler;
            ours = *action;
            ours.ksa_handler = (void *)on_unblocked_signal;
            ours.sa_flags |= VKI_SA_ONSTACK;
            action = &ours;
        }
    }
    Int result = real_sigaction(number, action, old);
    if (result == 0 && old && old->ksa_handler == (void *)on_unblocked_signal) {
        old->ksa_handler = (void *)before;
        old->sa_flags &= ~(UWord)VKI_SA_ONSTACK;
    }
    return result;
}

/* It is the middle half of the thread's own stack in the core, of which little is in use now. */
void core_prepare_for_faults(void)
{
    SizeT size = VG_(clo_valgrind_stacksize);
    vki_stack_t stack = {.ss_sp = (UChar *)__builtin_frame_address(0) - size / 4 * 3,
                         .ss_size = size / 2};
    Long result = core_syscall(__NR_sigaltstack, (UWord)&stack, 0, 0, 0, 0, 0);

    tl_assert(result == 0);
}

void core_take_fault(vki_siginfo_t *info, struct vki_ucontext *context)
{
    core_handlers[info->si_signo](info->si_signo, info, context);
}

static Bool stops_process(Int number)
{
    return STOP_SIGNALS & SIGNAL_BIT(number) &&
           core_signal_action(number).ksa_handler == VKI_SIG_DFL;
}

/* The kernel does the stopping, so the parent learns the right signal. */
Bool core_stop_for(Int number)
{
    const vki_sigaction_toK_t by_default = {.ksa_handler = VKI_SIG_DFL};
    vki_sigaction_fromK_t usual;
    ULong set = SIGNAL_BIT(number);

    if (!stops_process(number)) {
        return False;
    }
    real_sigaction(number, &by_default, &usual);
    core_syscall(__NR_tgkill, VG_(getpid)(), VG_(gettid)(), number, 0, 0, 0);
    core_syscall(__NR_rt_sigprocmask, VKI_SIG_UNBLOCK, (UWord)&set, 0, sizeof set, 0, 0);
    core_syscall(__NR_rt_sigprocmask, VKI_SIG_BLOCK, (UWord)&set, 0, sizeof set, 0, 0);
    real_sigaction(number, &usual, NULL);
    return True;
}

void core_stop_if_asked(ULong blocked)
{
    for (ULong set = core_pending_signals() & STOP_SIGNALS & ~blocked; set; set &= set - 1) {
        Int number = __builtin_ctzll(set) + 1;

        if (stops_process(number) && core_take_signal(number, NULL)) {
            core_stop_for(number);
        }
    }
}

/* The core asks this before it acts on any signal. */
Bool wrap_gdbserver_report_signal(vki_siginfo_t *info, ThreadId tid)
{
    if (signal_hooks.diverts(tid, info)) {
        return False;
    }
    /* The core takes this one, which kills, for a harmless one. */
    if (info->si_signo == VKI_SIGSTKFLT &&
        core_signal_action(VKI_SIGSTKFLT).ksa_handler == VKI_SIG_DFL) {
        core_die_of(VKI_SIGSTKFLT);
    }
    return real_gdbserver_report_signal(info, tid);
}

void wrap_sigframe_create(ThreadId tid, Bool on_altstack, Addr top, const vki_siginfo_t *info,
                          const void *context, void *handler, UInt flags, const vki_sigset_t *mask,
                          void *restorer)
{
    vki_siginfo_t edited = *info;

    signal_hooks.edit(&edited);
    real_sigframe_create(tid, on_altstack, top, &edited, context, handler, flags, mask, restorer);
    if (context) {
        signal_hooks.fault_framed(tid, context);
    }
    if (signal_hooks.handler_prepared) {
        signal_hooks.handler_prepared(tid);
    }
}
