/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/audit/children.h"

#include "repeat/audit/noise.h"
#include "repeat/calls.h"

/* In waitid's arguments. */
enum {
    NAMES_ONE_PID = 1,
    LEAVES_CHILD = 0x01000000,
};

static ULong children;
static Bool waited_for_only_child;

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

void children_after_syscall(const Syscall *call)
{
    if (syscall_info(call)->returns == RETURNS_PROCESS && call->result > 0) {
        children++;
        waited_for_only_child = False;
    } else if (call->number == __NR_wait4 && call->result >= 0) {
        note_wait(call->result > 0, (Int)call->args[0] <= 0, True);
    } else if (call->number == __NR_waitid && call->result == 0) {
        const vki_siginfo_t *info = (const vki_siginfo_t *)call->args[2];

        note_wait(!info || info->si_signo, (Int)call->args[0] != NAMES_ONE_PID,
                  !(call->args[3] & LEAVES_CHILD));
    }
}

void children_forked_child(void)
{
    children = 0;
    waited_for_only_child = False;
}

Bool children_explain_signal(void)
{
    Bool explained = waited_for_only_child;

    waited_for_only_child = False;
    return explained;
}
