/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "valgrind/engine.h"

#include "libvex_guest_amd64.h"
#include "pub_tool_aspacemgr.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_options.h"

#include "valgrind/wraps.h"

/* The core's own declarations are not installed. These hold from 3.19 to 3.27. */
enum {
    CHECK_ALL_CODE = 2,
    CHECK_CODE_IN_NO_FILE = 3,
    ADVICE_HUGE_PAGES = 14,
    VGDB_FULL = 2,
    NO_VGDB_ERROR = 999999999,
};

extern Addr VG_(redir_do_lookup)(Addr address, Bool *is_wrapper);
extern void VG_(am_set_segment_hasT)(Addr address);
extern Bool VG_(am_notify_mprotect)(Addr start, SizeT size, UInt protection);
extern Bool valgrind_single_stepping(void);
extern Word VG_(clo_valgrind_stacksize);
extern Int VG_(clo_smc_check);
extern Int VG_(clo_vgdb);

typedef void Handler(Int number, vki_siginfo_t *info, struct vki_ucontext *context);

WRAP(Int, sigaction, Int number, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old);
WRAP(void, discard_translations, Addr start, ULong size, const HChar *who);
WRAP(Bool, gdbserver_point, PointKind kind, Bool inserts, Addr address, Int size);

EngineHooks core_engine_hooks;

static Handler *core_handler; /* the same for every kind of fault */
static Bool has_breakpoint;

static void on_fault(Int number, vki_siginfo_t *info, struct vki_ucontext *context)
{
    /* The same signals can be sent, with a code that is not positive. */
    if (info->si_code <= 0 || !core_engine_hooks.faulted(info, context)) {
        core_handler(number, info, context);
    }
}

/* The core checks that it gets back the action that it set. */
Int wrap_sigaction(Int number, const vki_sigaction_toK_t *action, vki_sigaction_fromK_t *old)
{
    Bool is_fault = number == VKI_SIGSEGV || number == VKI_SIGBUS || number == VKI_SIGFPE ||
                    number == VKI_SIGILL;
    vki_sigaction_toK_t ours;

    if (is_fault && core_engine_hooks.faulted && action && action->ksa_handler != VKI_SIG_DFL &&
        action->ksa_handler != VKI_SIG_IGN) {
        core_handler = (Handler *)(void *)action->ksa_handler;
        ours = *action;
        ours.ksa_handler = (void *)on_fault;
        ours.sa_flags |= VKI_SA_ONSTACK;
        action = &ours;
    }

    Int result = real_sigaction(number, action, old);

    if (result == 0 && old && old->ksa_handler == (void *)on_fault) {
        old->ksa_handler = (void *)core_handler;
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
    core_handler(info->si_signo, info, context);
}

void core_end_time_slice(ThreadId tid)
{
    ((VexGuestAMD64State *)core_registers(tid))->host_EvC_COUNTER = 0;
}

void wrap_discard_translations(Addr start, ULong size, const HChar *who)
{
    if (core_engine_hooks.discarding) {
        core_engine_hooks.discarding(start, size);
    }
    real_discard_translations(start, size, who);
}

void core_note_translation(Addr address)
{
    VG_(am_set_segment_hasT)(address);
}

Bool core_redirects(Addr address)
{
    return VG_(redir_do_lookup)(address, NULL) != address;
}

Bool core_checks_code(Bool is_file)
{
    return VG_(clo_smc_check) == CHECK_ALL_CODE ||
           (VG_(clo_smc_check) == CHECK_CODE_IN_NO_FILE && !is_file);
}

Bool core_make_executable(void *start, SizeT size)
{
    UInt protection = VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC;

    if (core_syscall(__NR_mprotect, (UWord)start, size, protection, 0, 0, 0) < 0) {
        return False;
    }
    VG_(am_notify_mprotect)((Addr)start, size, protection);
    return True;
}

void core_prefer_huge_pages(void *start, SizeT size)
{
    core_syscall(__NR_madvise, (UWord)start, size, ADVICE_HUGE_PAGES, 0, 0, 0);
}

Bool wrap_gdbserver_point(PointKind kind, Bool inserts, Addr address, Int size)
{
    has_breakpoint = True;
    return real_gdbserver_point(kind, inserts, address, size);
}

Bool core_is_debugged(void)
{
    return has_breakpoint || valgrind_single_stepping() || VG_(clo_vgdb) == VGDB_FULL ||
           VG_(clo_vgdb_error) != NO_VGDB_ERROR;
}
