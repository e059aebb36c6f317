/* Collects what can make two runs differ though each of them repeats. verdict.h reports it. */
#ifndef TCGPROF_REPEAT_SETUP_H
#define TCGPROF_REPEAT_SETUP_H

#include "base/core.h"

/* As the program is about to find them. Each list ends in NULL. */
void setup_note_start(HChar **arguments, HChar **environment);

void setup_after_syscall(const Syscall *call);

#endif
