/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The times of files. Those of stored files stay real, because programs keep and compare them, so
 * a file that changed during the run is noise. But libc examines every stream that it buffers, and
 * the time of a stream, a pipe or a file of the kernel's means nothing. Under
 * --deterministic=full, those have the date at which the run starts.
 */
#ifndef TCGPROF_REPEAT_PIN_FILE_TIMES_H
#define TCGPROF_REPEAT_PIN_FILE_TIMES_H

#include "base/options.h"
#include "host/syscall.h"

void file_times_start(void);
void file_times_hand_down(Inherited *inherited);
void file_times_after_syscall(const Syscall *call);

#endif
