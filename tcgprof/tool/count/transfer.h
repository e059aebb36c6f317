/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows control from one function into another, wherever instrumented code cannot by itself.
 * All but the last two are called from instrumented code.
 */
#ifndef TCGPROF_COUNT_TRANSFER_H
#define TCGPROF_COUNT_TRANSFER_H

#include "count/thread.h"

/* A call, whose frame has been pushed, or a jump. `slots` were the running ones. */
void transfer_through(const CallSite *site, const ULong *slots, Addr address);

/* A return that did not match the frame that was popped for it. */
void transfer_return(const ULong *slots, Addr address);

/* Instrumented code has come to a TB of this guest function, from one of another. */
void transfer_to_sibling(Function *function);

/* Counts a guest instruction without host code, in a function other than the running one. */
void transfer_past_sibling(Place *place);

/* Valgrind runs this code in place of what the program asked for. */
void transfer_redirected(Addr address);

/* The thread goes on at this address, for whatever reason. Its stack must be loaded. */
void transfer_resume(Thread *thread, Addr address);

/* Pops the frames of a signal handler that has returned. */
void transfer_leave_handler(Thread *thread);

#endif
