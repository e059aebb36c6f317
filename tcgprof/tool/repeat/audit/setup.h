/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Collects what can make two runs differ though each of them repeats. verdict.h reports it. */
#ifndef TCGPROF_REPEAT_AUDIT_SETUP_H
#define TCGPROF_REPEAT_AUDIT_SETUP_H

#include "host/syscall.h"

/* As the program is about to find them. Each list ends in NULL. */
void setup_note_start(HChar **arguments, HChar **environment);

void setup_after_syscall(const Syscall *call);

#endif
