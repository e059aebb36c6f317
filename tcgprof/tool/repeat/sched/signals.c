/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "repeat/sched/signals.h"

#include "repeat/audit/relatives.h"
#include "repeat/calls.h"

#define SIGNAL_LIMIT 64

/* Without a handler, these do not end a wait. */
#define HARMLESS                                                                    \
    (SIGNAL_BIT(VKI_SIGCHLD) | SIGNAL_BIT(VKI_SIGCONT) | SIGNAL_BIT(VKI_SIGURG) |   \
     SIGNAL_BIT(VKI_SIGWINCH) | SIGNAL_BIT(VKI_SIGTSTP) | SIGNAL_BIT(VKI_SIGTTIN) | \
     SIGNAL_BIT(VKI_SIGTTOU))

static UInt expected[SIGNAL_LIMIT + 1];
static ULong faults = SIGNAL_FAULTS; /* those of them that were not sent when they last came */

Int signals_sent_home(const Syscall *call, UInt own_pid, UInt *thread_id)
{
    UInt number = call_value(call, ARG_SIGNAL);
    Bool home = call_index(call, ARG_PID) < 0 || (UInt)call_value(call, ARG_PID) == own_pid;

    *thread_id = call_value(call, ARG_TID);
    return home && number <= SIGNAL_LIMIT ? (Int)number : 0;
}

void signals_expect(Int number)
{
    expected[number]++;
}

ULong signals_expected(void)
{
    ULong set = 0;

    for (Int number = 1; number <= SIGNAL_LIMIT; number++) {
        set |= expected[number] ? SIGNAL_BIT(number) : 0;
    }
    return set;
}

void signals_note_taken(const vki_siginfo_t *info)
{
    ULong bit = SIGNAL_FAULTS & SIGNAL_BIT(info->si_signo);

    faults = info->si_code > 0 ? faults | bit : faults & ~bit;
}

Bool signals_arrived(Int number)
{
    if (expected[number]) {
        expected[number]--;
        return False;
    }
    if (number == VKI_SIGCHLD) {
        return !relatives_explain_signal();
    }
    return !(faults & SIGNAL_BIT(number));
}

Int signals_first_heeded(ULong set)
{
    for (; set; set &= set - 1) {
        Int number = __builtin_ctzll(set) + 1;
        __vki_sighandler_t handler = core_signal_action(number).ksa_handler;

        if (handler != VKI_SIG_IGN &&
            (handler != VKI_SIG_DFL || !(HARMLESS & SIGNAL_BIT(number)))) {
            return number;
        }
    }
    return 0;
}
