/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "control/shims.h"

#include "pub_tool_libcproc.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_seqmatch.h"

#include "base/notes.h"
#include "repeat/audit/kernel-files.h"
#include "repeat/calls.h"
#include "valgrind/core.h"
#include "valgrind/limits.h"
#include "valgrind/signals.h"

/* Go, for one, sets a handler for every signal, and dies if it cannot. */
static Bool set_core_signal_action(Syscall *call)
{
    static vki_sigaction_toK_t action;
    const vki_sigaction_toK_t *given = call_input(call, 1, sizeof *given);
    vki_sigaction_toK_t *old = call_output(call, 2, sizeof *old);
    vki_sigaction_toK_t before = action;

    if ((call->args[1] && !given) || (call->args[2] && !old)) {
        return call_answer(call, -VKI_EFAULT);
    }
    action = given ? *given : action;
    if (old) {
        *old = before;
    }
    return call_answer(call, 0);
}

/* `given` and `old` say which arguments point to the limits, or are -1. */
static Bool limit_descriptors(Syscall *call, Int given, Int old)
{
    const struct vki_rlimit *wanted = call_input(call, given, sizeof *wanted);
    struct vki_rlimit *before = call_output(call, old, sizeof *before);

    if ((given >= 0 && call->args[given] && !wanted) || (old >= 0 && call->args[old] && !before)) {
        return call_answer(call, -VKI_EFAULT);
    }
    return call_answer(call, limits_on_descriptors(wanted, before));
}

Bool shims_before_syscall(Syscall *call)
{
    Int first = (Int)call->args[0];

    switch (call->number) {
    case __NR_rt_sigaction:
        return first == CORE_SIGNAL && set_core_signal_action(call);
    /* The core keeps only some calls from its own descriptors. */
    case __NR_fcntl:
    case __NR_fstat:
    case __NR_fchdir:
    case __NR_dup:
    case __NR_dup2:
    case __NR_dup3:
        return core_hides_descriptor(first) && call_answer(call, -VKI_EBADF);
    case __NR_getrlimit:
        return first == VKI_RLIMIT_NOFILE && limit_descriptors(call, -1, 1);
    case __NR_setrlimit:
        return first == VKI_RLIMIT_NOFILE && limit_descriptors(call, 1, -1);
    case __NR_prlimit64:
        return (first == 0 || first == VG_(getpid)()) && (Int)call->args[1] == VKI_RLIMIT_NOFILE &&
               limit_descriptors(call, 2, 3);
    default:
        return False;
    }
}

/* The core's own descriptors have the highest numbers, so they end the list in /proc/self/fd. */
static void hide_core_descriptors(Syscall *call)
{
    for (Long at = 0; at < call->result;) {
        const struct vki_dirent64 *entry = (const void *)(call->args[1] + at);

        if (VG_(isdigit)(entry->d_name[0]) &&
            core_hides_descriptor((Int)VG_(strtoll10)(entry->d_name, NULL))) {
            const HChar *folder = kernel_file_path((Int)call->args[0]);

            if (folder && (VG_(string_match)("/proc/self*/fd", folder) ||
                           VG_(string_match)("/proc/self*/fdinfo", folder))) {
                call->result = at;
            }
            return;
        }
        at += entry->d_reclen;
    }
}

void shims_after_syscall(Syscall *call)
{
    if (call->number == __NR_getdents64) {
        hide_core_descriptors(call);
    } else if (call->result == -VKI_EINVAL && (Int)call_value(call, ARG_SIGNAL) == CORE_SIGNAL) {
        note_warning("the host's signal %d could not be sent, because Valgrind keeps it for "
                     "itself. Let the program use a lower real-time signal.",
                     CORE_SIGNAL);
    }
}
