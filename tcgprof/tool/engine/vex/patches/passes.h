/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Changes to how VEX translates, made by taking the calls between its parts (see sources.am). */
#ifndef TCGPROF_ENGINE_VEX_PATCHES_PASSES_H
#define TCGPROF_ENGINE_VEX_PATCHES_PASSES_H

#include "base/support.h"

/* Whether a superblock is to go on past the conditional jump at `address`, which `next` follows. */
typedef Bool JoinTest(Addr address, Addr next);

void vex_configure(JoinTest *test);

#endif
