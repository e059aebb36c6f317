/* SPDX-License-Identifier: GPL-2.0-or-later */
/* --causes=yes: why QEMU does what it does, as cells. */
#ifndef TCGPROF_COUNT_CAUSES_CAUSES_H
#define TCGPROF_COUNT_CAUSES_CAUSES_H

#include "base/support.h"

/* Once QEMU has been looked for, before the program runs. */
void causes_start(void);

#endif
