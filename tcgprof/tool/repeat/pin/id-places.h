/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Translates the ids in system calls, wherever they lie: the kernel gets real ones, and the program
 * virtual ones. An id in the program's memory is changed in place, and changed back after the call.
 */
#ifndef TCGPROF_REPEAT_PIN_ID_PLACES_H
#define TCGPROF_REPEAT_PIN_ID_PLACES_H

#include "host/syscall.h"

void id_places_before_syscall(Syscall *call);
void id_places_after_syscall(Syscall *call);

/* Whether the finished call has read the link /proc/self or /proc/thread-self. */
Bool id_places_read_own_link(const Syscall *call);

#endif
