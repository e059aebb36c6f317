/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Between builds, a function is renamed or inlined, and so every stack below it seems to be gone
 * from one place and new in another. This joins the two again.
 */
#ifndef TCGPROF_COMPARE_MOVES_H
#define TCGPROF_COMPARE_MOVES_H

#include "stacks/stacks.h"

/*
 * Gives the costs of each stack that the profile `last` lacks to a stack of the same name that the
 * first lacks, if both hang from one caller that stayed, or both from none; or else to one that
 * seems to be it renamed. Afterwards a parent may follow its child.
 */
void stacks_follow_moves(GPtrArray *stacks, guint last);

#endif
