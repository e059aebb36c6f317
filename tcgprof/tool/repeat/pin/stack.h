/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The stack that the program starts with: its arguments, environment and auxiliary vector.
 *
 * Valgrind adds variables that name its own folders. They would reach a guest, and their lengths
 * move every address on the stack, so the stack is laid out again without them. Only a plain run of
 * a program that is not QEMU keeps them, so that its counts are Callgrind's.
 *
 * Valgrind also replaces the first argument of a program that another executes. It is put back.
 */
#ifndef TCGPROF_REPEAT_PIN_STACK_H
#define TCGPROF_REPEAT_PIN_STACK_H

#include "base/support.h"

/* Before the first thread's first instruction. */
void stack_prepare(ThreadId tid);

/* The address just above it. */
Addr stack_top(void);

/* Before the program runs: adds this entry to its auxiliary vector, or gives it a new value. */
void stack_set_auxiliary(UWord type, UWord value);

#endif
