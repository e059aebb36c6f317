/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the program learns of the machine: files in /proc and /sys, the CPU count, and the room in
 * memory and on disks. A pinned file is opened as usual, and its descriptor is then pointed at a
 * copy in memory.
 */
#ifndef TCGPROF_REPEAT_PIN_MACHINE_H
#define TCGPROF_REPEAT_PIN_MACHINE_H

#include "host/syscall.h"

/* Pins a file that has just been opened, if this level does so. */
void machine_pin_file(Int fd);

/* These two are for --deterministic=full. */
Bool machine_before_syscall(Syscall *call);
void machine_after_syscall(Syscall *call);

#endif
