/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the program learns of the machine: files in /proc and /sys, the CPU count and the memory
 * size. A pinned file is opened as usual, and its descriptor is then pointed at a copy in memory.
 */
#ifndef TCGPROF_REPEAT_PIN_MACHINE_H
#define TCGPROF_REPEAT_PIN_MACHINE_H

#include "host/syscall.h"

/* Pins the file that the call has opened, if this level does so. Returns whether it did. */
Bool machine_pin_file(const Syscall *call, const HChar *path);

/* Whether the file can change from one run to the next, unless it is pinned. */
Bool machine_file_varies(const HChar *path);

/* These two are for --deterministic=full. */
Bool machine_before_syscall(Syscall *call);
void machine_after_syscall(Syscall *call);

#endif
