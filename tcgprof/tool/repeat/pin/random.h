/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The random bytes of --deterministic=full: one stream a process, from a fixed seed. */
#ifndef TCGPROF_REPEAT_PIN_RANDOM_H
#define TCGPROF_REPEAT_PIN_RANDOM_H

#include "host/syscall.h"

/* Each starts a new stream, which depends on the process's virtual id. */
void random_restart(void);
void random_first_translation(void);

ULong random_word(void);
void random_fill(void *buffer, SizeT size);

Bool random_before_syscall(Syscall *call);

/* Overwrites what a read from /dev/random or /dev/urandom gave the program. */
void random_after_syscall(const Syscall *call);

#endif
