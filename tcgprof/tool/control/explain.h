/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts the parts that explain TCG's cost: at once in QEMU, or when a program loads Unicorn. */
#ifndef TCGPROF_CONTROL_EXPLAIN_H
#define TCGPROF_CONTROL_EXPLAIN_H

/* Once QEMU has been looked for, before the program runs. */
void explain_start(void);

#endif
