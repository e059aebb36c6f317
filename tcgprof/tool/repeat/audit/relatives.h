/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the processes of a run can disturb one another. Nothing orders them, so they repeat only
 * if each has one child at a time and does nothing but wait for it, as a shell does.
 *
 * Of two processes that run at once, one can always tell: it has a child that it has not waited
 * for, or it or an ancestor was born while its parent had one. That process counts as noise all it
 * does that the other could see or change. So the verdict of the whole run is "no" whether or not
 * the two did meet, and does not itself depend on their timing.
 */
#ifndef TCGPROF_REPEAT_AUDIT_RELATIVES_H
#define TCGPROF_REPEAT_AUDIT_RELATIVES_H

#include "base/options.h"
#include "host/syscall.h"

void relatives_start(void);

/* For --deterministic=full, while the call still holds virtual ids. */
void relatives_before_syscall(const Syscall *call);

/* Returns the id of a child that the call has found ended or stopped; -1 if it is unknown; else 0.
 */
Int relatives_after_syscall(const Syscall *call);

void relatives_forked_child(void);
void relatives_process_ends(void);
void relatives_hand_down(Inherited *inherited);

/* A SIGCHLD has arrived. True if it is for an only child that has just been waited for. */
Bool relatives_explain_signal(void);

#endif
