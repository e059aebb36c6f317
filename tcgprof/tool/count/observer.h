/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The parts that explain QEMU's cost, such as causes. Each sees the calls to some functions, and
 * adds tallies to generated code. None changes a count, and they run alike in both engines.
 */
#ifndef TCGPROF_COUNT_OBSERVER_H
#define TCGPROF_COUNT_OBSERVER_H

#include "count/origin.h"

struct Context;
struct Plan;
struct Thread;

/* Any of these can be NULL. */
typedef struct {
    /* Asked of each host function, before it first runs. Its calls then go through C. */
    Bool (*watches)(const Function *function);
    /*
     * For such a function's outermost calls. At the first, its arguments are in the registers; at
     * the second its result, if it `returned` and was not left by longjmp.
     */
    void (*entered)(struct Thread *thread, struct Context *context);
    void (*left)(struct Thread *thread, struct Context *context, Bool returned);
    /* For plan_tally(), at each generated instruction, which may be planned often and never run.
     * `tb` is NULL in the prologue.
     */
    void (*planning)(struct Plan *plan, Tb *tb);
    /* It is told of recursive calls too, and not only of the outermost. */
    Bool sees_recursion;
    /* Whether to stop each time before this instruction, which is in no TB. Asked when planning. */
    Bool (*stops_before)(const Origin *origin, const Insn *insn);
    /* Called at every stop of any kind. True if it was this observer's. */
    Bool (*stopped)(struct Thread *thread, Addr address);
    /* The counts are being zeroed, and its tallies have been settled. */
    void (*zero)(void);
} Observer;

/* Before the program runs. */
void observer_add(const Observer *observer);

/* The list ends in NULL. */
extern const Observer *observers[];

#endif
