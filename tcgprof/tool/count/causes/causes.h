/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --causes=yes: why QEMU does what it does, as labels on the contexts of its landmarks. */
#ifndef TCGPROF_COUNT_CAUSES_CAUSES_H
#define TCGPROF_COUNT_CAUSES_CAUSES_H

/* Once QEMU has been looked for, and again if the program loads Unicorn. */
void causes_start(void);

#endif
