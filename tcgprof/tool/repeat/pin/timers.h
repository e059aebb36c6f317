/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The program's timers under --deterministic=full. They are the kernel's and run in real time, so
 * when one has expired, the virtual clock must catch up with it.
 */
#ifndef TCGPROF_REPEAT_PIN_TIMERS_H
#define TCGPROF_REPEAT_PIN_TIMERS_H

#include "base/options.h"
#include "host/syscall.h"

void timers_start(void);
void timers_forked_child(void);
void timers_hand_down(Inherited *inherited);

/* Whether a timer may yet expire while the process sleeps. */
Bool timers_are_running(void);

/* Moves the clock to the latest expiry that is past in real time. False if there is none. */
Bool timers_catch_up(void);

void timers_before_syscall(Syscall *call);
void timers_after_syscall(Syscall *call);

#endif
