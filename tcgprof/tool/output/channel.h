/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The socket through which every process of a run reaches `tcgprof record`. It takes the place of
 * files, so it works whatever user, root or limits a process has.
 *
 * Valgrind's log goes there too. A datagram of ours is a zero byte and then "KIND PROCESS TEXT".
 * The first process is "1". The children that a process makes, and then the program that it
 * executes, are numbered in turn after it: "1.1", "1.2". cli/run/inbox.c lists the kinds.
 */
#ifndef TCGPROF_OUTPUT_CHANNEL_H
#define TCGPROF_OUTPUT_CHANNEL_H

#include "base/support.h"

/* Moves the descriptor of --tcgprof-channel out of the program's reach. */
void channel_start(void);
Bool channel_is_open(void);

/* Of this process. Zero, or -errno. Without a channel, none of these does anything. */
Long channel_send(const HChar *kind, const void *text, SizeT size);

/* Says that a child or the next program has begun, or will run without the tool. */
void channel_announce(const HChar *kind, const HChar *program_name);

void channel_forked_child(void);

/* After the announcement, and after options_hand_down(). */
void channel_hand_down(void);

#endif
