/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/relatives.h"

#include "pub_tool_vkiscnums.h"
#include "pub_tool_threadstate.h"

#include "repeat/audit/noise.h"
#include "repeat/calls.h"
#include "repeat/pin/ids.h"

/* In waitid's arguments. */
enum {
    NAMES_ONE_PID = 1,
    LEAVES_CHILD = 0x01000000,
};

static ULong children;   /* that it has not waited for */
static Bool has_company; /* it, or an ancestor, was born beside another child */
static Bool waited_for_only_child;

void relatives_start(void)
{
    children = options.inherited.children;
    has_company = options.inherited.has_company != 0;
}

static Bool names_another_process(const Syscall *call)
{
    const SyscallInfo *info = syscall_info(call);
    Bool sends = call_index(call, ARG_SIGNAL) >= 0;

    for (UInt i = 0; info->waits != WAITS_CHILD && i < COUNT_OF(info->args); i++) {
        UInt id = call->args[i];

        /* Zero is the caller, but to kill() it is the caller's whole group. */
        if ((info->args[i] == ARG_PID || info->args[i] == ARG_TID) && (id || sends) &&
            id != ids_process() && ids_find_thread(id) == VG_INVALID_THREADID) {
            return True;
        }
    }
    return False;
}

void relatives_before_syscall(const Syscall *call)
{
    /* A parent that is only waiting can be sent a signal too. */
    Bool kills = call->number == __NR_kill && names_another_process(call);

    if (kills ||
        ((children || has_company) && (syscall_is_shared(call) || names_another_process(call)))) {
        noise_add(NOISE_OUTSIDE);
    }
}

static void note_wait(Bool found, Bool for_any, Bool reaps)
{
    if (!found || (for_any && children > 1)) {
        noise_add(NOISE_OUTSIDE);
    }
    if (found && reaps) {
        waited_for_only_child = children == 1;
        children -= children > 0;
    }
}

Int relatives_after_syscall(const Syscall *call)
{
    const SyscallInfo *info = syscall_info(call);
    const vki_siginfo_t *child = (const vki_siginfo_t *)call_value(call, ARG_SIGINFO);

    if (info->returns == RETURNS_PROCESS && call->result > 0) {
        children++;
        waited_for_only_child = False;
    }
    if (info->waits != WAITS_CHILD || call->result < 0) {
        return 0;
    }

    Int id = call->number == __NR_wait4 ? (Int)call->result
             : child                    ? child->_sifields._kill._pid
                                        : -1;
    /* A call that does not wait finds the child only if that was quick enough. */
    note_wait(id != 0,
              call->number == __NR_wait4 ? (Int)call->args[0] <= 0
                                         : (Int)call->args[0] != NAMES_ONE_PID,
              !(call_value(call, ARG_FLAGS) & LEAVES_CHILD));
    if (id && call_value(call, ARG_FLAGS) & info->no_wait) {
        noise_add(NOISE_OUTSIDE);
    }
    return id;
}

void relatives_forked_child(void)
{
    has_company |= children > 0;
    children = 0;
    waited_for_only_child = False;
}

/* An orphan runs on beside whoever waited for its parent. */
void relatives_process_ends(void)
{
    if (children && options.deterministic == DETERMINISTIC_FULL) {
        noise_add(NOISE_OUTSIDE);
    }
}

void relatives_hand_down(Inherited *inherited)
{
    inherited->children = children;
    inherited->has_company = has_company;
}

Bool relatives_explain_signal(void)
{
    Bool explained = waited_for_only_child;

    waited_for_only_child = False;
    return explained;
}
