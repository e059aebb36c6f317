/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * --guest-stacks=yes: each thread's stack of guest functions, whose contexts call one another.
 *
 * It lasts while the thread is outside generated code. A guest's call or return leaves its id in
 * thread_regs.guest_transfer, and takes effect where control next arrives.
 */
#ifndef TCGPROF_COUNT_GUEST_STACK_H
#define TCGPROF_COUNT_GUEST_STACK_H

#include "count/thread.h"
#include "qemu/guest-calls.h"

/* These need the running thread's stack loaded, and set its current context. */
void guest_stack_arrive(Thread *thread, const GuestArrival *arrival);
void guest_stack_leave(Thread *thread);

/*
 * The same as guest_stack_arrive(), for the running thread without its stack loaded, if the same
 * thing has happened lately; else it does nothing and returns False. It calls nothing in the core.
 */
Bool guest_stack_arrive_again(const GuestArrival *arrival);

/*
 * The context under which the main loop's call to `callee` is to hang, if it is made for the guest;
 * else NULL. It is `from` itself while the thread has run no guest code.
 */
Context *guest_stack_parent(Thread *thread, Context *from, const Function *callee);

#endif
