/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The points at which a thread can lose its turn, and at which an interval of the timeline can end.
 * They follow from the instructions and the counts alone, so that they are the same in both
 * engines.
 */
#ifndef TCGPROF_REPEAT_SCHED_TURNS_H
#define TCGPROF_REPEAT_SCHED_TURNS_H

#include "count/origin.h"

/* These are asked about only if scheduler_in_use(). */
typedef enum {
    TURN_NONE,
    TURN_TB,     /* before a TB's first instruction */
    TURN_ATOMIC, /* before an atomic instruction */
    TURN_PAUSE,  /* after the instruction with which a thread says that it spins */
} TurnPoint;

/* The point before the first instruction of a superblock. */
TurnPoint turn_point_before(const Origin *origin, Bool is_atomic);

/* If it is True, the thread must run no more instructions, and Valgrind's time slice has ended. */
Bool turn_ends(TurnPoint point);

/*
 * The same after an exit that loops, and after a goto_tb that leads backwards. `tb` is the target
 * if that is the start of a TB, and otherwise 0.
 */
Bool turn_ends_in_loop(Addr tb);

/* The first is False until this much more progress, and the second until this many more steps. */
ULong turn_progress_left(void);
ULong turn_steps_left(void);

/*
 * A small number, which differs from call to call, to take off a time slice. Slices of one length
 * could all end at the same point of a loop: with the lock held that another thread waits for.
 */
UInt turn_slice_jitter(void);

#endif
