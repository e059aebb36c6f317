/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "qemu/death.h"

#include "qemu/program.h"

static Bool is_fault_signal(Int number)
{
    return number == VKI_SIGSEGV || number == VKI_SIGBUS || number == VKI_SIGILL ||
           number == VKI_SIGFPE || number == VKI_SIGTRAP || number == VKI_SIGSYS;
}

void death_before_syscall(Syscall *call)
{
    static Int sent;

    if (call->number == __NR_kill) {
        sent = is_fault_signal((Int)call->args[1]) ? (Int)call->args[1] : 0;
    } else if (call->number == __NR_rt_sigsuspend && program.mode == QEMU_USER && sent &&
               core_signal_action(sent).ksa_handler == VKI_SIG_DFL) {
        *call = (Syscall){
            call->tid, __NR_rt_sigprocmask, {VKI_SIG_SETMASK, call->args[0], 0, call->args[1]}, 0};
    }
}
