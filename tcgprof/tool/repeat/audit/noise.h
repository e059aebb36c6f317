/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A tally of what got into the run that can move its counts. verdict.h reports it. */
#ifndef TCGPROF_REPEAT_AUDIT_NOISE_H
#define TCGPROF_REPEAT_AUDIT_NOISE_H

#include "base/support.h"

typedef enum {
    NOISE_CLOCK,
    NOISE_RANDOM,
    NOISE_PID,
    NOISE_FORK,
    NOISE_THREADS,
    NOISE_SIGNAL,
    NOISE_INPUT,
    NOISE_MACHINE,
    NOISE_OUTSIDE,
    NOISE_SYSCALL,
    NOISE_FILE_TIME,
    NOISE_UNCOUNTED,
    NOISE_KINDS
} Noise;

/* Whether QEMU is still starting. What it reads then does not move the counts. */
Bool qemu_is_starting(void);

void noise_add(Noise kind);

/* The same, and the verdict names the first `culprit`, which must last. */
void noise_add_from(Noise kind, const HChar *culprit);

Bool noise_seen(Noise kind);

/* Takes back what turned out to be harmless. */
void noise_withdraw(Noise kind, ULong count);

#endif
