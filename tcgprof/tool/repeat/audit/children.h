/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Whether the ends of child processes reach the program at fixed points. They do if it has one
 * child at a time and waits for it, as a shell does.
 */
#ifndef TCGPROF_REPEAT_AUDIT_CHILDREN_H
#define TCGPROF_REPEAT_AUDIT_CHILDREN_H

#include "host/syscall.h"

void children_after_syscall(const Syscall *call);
void children_forked_child(void);

/* A SIGCHLD has arrived. True if it is for an only child that has just been waited for. */
Bool children_explain_signal(void);

#endif
