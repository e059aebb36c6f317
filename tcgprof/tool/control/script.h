/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * --from, --until, --mark, --expect and --send: what the console's text sets off.
 *
 * The processes of a run share how far the script has got. With --send, the program's standard
 * input is a pipe, whose other end, the keyboard, each process of the run holds.
 */
#ifndef TCGPROF_CONTROL_SCRIPT_H
#define TCGPROF_CONTROL_SCRIPT_H

#include "base/support.h"

void script_start(void);
Bool script_is_given(void);

/* The console has got one more byte, which is the last of these. */
void script_read(const HChar *tail, UInt length);
void script_note_line(const HChar *line);

/* Follows what another process has read. */
void script_catch_up(void);

/* Whether the text of --until has appeared. */
Bool script_is_over(void);

/* The run is ending. Says which text has not appeared, if any, and returns False then. */
Bool script_check(void);

/* After options_hand_down(). */
void script_hand_down(void);

#endif
