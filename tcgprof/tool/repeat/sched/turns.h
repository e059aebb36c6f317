/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The points at which a thread can lose its turn. They follow from the instructions and the counts
 * alone, so that they are the same in both engines. Engines ask only if scheduler_in_use().
 */
#ifndef TCGPROF_REPEAT_SCHED_TURNS_H
#define TCGPROF_REPEAT_SCHED_TURNS_H

#include "count/origin.h"

typedef enum {
    TURN_NONE,
    TURN_TB,     /* before a TB's first instruction */
    TURN_ATOMIC, /* before an atomic instruction */
    TURN_LOOP,   /* after an exit that loops */
    TURN_PAUSE,  /* after the instruction with which a thread says that it spins */
} TurnPoint;

/* The point before the first instruction of a superblock. */
TurnPoint turn_point_before(const Origin *origin, const Insn *insn);

/* If it is True, the thread must run no more instructions, and Valgrind's time slice has ended. */
Bool turn_ends(TurnPoint point);

/* turn_ends() is False until this much more progress, or at TURN_LOOP this many more steps. */
ULong turn_progress_left(void);
ULong turn_steps_left(void);

#endif
