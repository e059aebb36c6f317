/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the program writes to its console. That is its standard output and error and, in system
 * mode, any descriptor that gets text a byte at a time, as a serial port's does.
 */
#ifndef TCGPROF_CONTROL_CONSOLE_H
#define TCGPROF_CONTROL_CONSOLE_H

#include "host/syscall.h"

/* Gives each byte to the script, and with --detail=yes each line to the timeline. */
void console_after_syscall(const Syscall *call);

/* Before the last profile: the timeline gets the lines that have no end, such as a prompt. */
void console_finish(void);

#endif
