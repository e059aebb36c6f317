/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Follows control from one function into another. An engine calls these after it has counted the
 * exit, and need not where it does the same itself: on a hit in a site's cache, or a matching
 * return.
 */
#ifndef TCGPROF_COUNT_TRANSFER_H
#define TCGPROF_COUNT_TRANSFER_H

#include "count/plan.h"
#include "count/thread.h"

/* For the calls of landmarks. */
typedef struct {
    /* The labels that a call adds. Clears `is_fixed` if the next from this site may get others. */
    const Label *(*labels)(Thread *thread, const Function *callee, UInt mark, Bool *is_fixed);
    void (*entered_provisional)(Thread *thread, Context *context);
} TransferHooks;

extern TransferHooks transfer_hooks;

/* A jump, or a call whose frame has been pushed. */
void transfer_through(const Exit *exit, Addr address);

/* These two come when the program's stack pointer has moved. The first pushes a frame. */
void transfer_call(const Exit *exit, Addr address);
void transfer_return(Addr address);

/*
 * Whether a return matches a frame only if the stack pointer does. Two coroutines can wait at one
 * address, but QEMU's switch by siglongjmp.
 */
Bool transfer_checks_sp(void);

/* Valgrind runs this code in place of what the program asked for. */
void transfer_redirected(Addr address);

/* The thread goes on at this address, for whatever reason. Its stack must be loaded. */
void transfer_resume(Thread *thread, Addr address);

/* Pops the frames of a signal handler that has returned. */
void transfer_leave_handler(Thread *thread);

#endif
