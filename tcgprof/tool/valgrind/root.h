/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The root in which the run began. A program may go on to a chroot that has no /proc and nothing of
 * ours, so every process keeps a hidden descriptor of that outer root.
 *
 * Paths that the core or the tool names for itself lead outside if they are in /proc, and otherwise
 * to the side that was chosen last. The program's own paths are never touched.
 */
#ifndef TCGPROF_VALGRIND_ROOT_H
#define TCGPROF_VALGRIND_ROOT_H

#include "base/support.h"

typedef enum {
    SIDE_INSIDE,
    SIDE_OUTSIDE
} Side;

/* Takes up the descriptor that was handed down, or opens it in the first process. */
void root_start(void);
/* After options_hand_down(). */
void root_hand_down(void);

/* Returns the side that was chosen before. */
Side root_choose_side(Side side);
Side root_side(void);

/* Whether the program's root is another folder than the outer one. */
Bool root_is_changed(void);

/*
 * Changes a system call of the core's or the tool's, so that its paths lead to the right side.
 * Returns a descriptor to close afterwards, or -1.
 */
Int root_redirect(UWord *number, UWord args[6]);

#endif
