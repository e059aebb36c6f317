/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Plans a superblock: where it must end, what each instruction is charged with, and what each exit
 * does to the context. An engine gives it the instructions in order, and only emits the result.
 * One is planned at a time.
 */
#ifndef TCGPROF_COUNT_PLAN_H
#define TCGPROF_COUNT_PLAN_H

#include "count/origin.h"
#include "count/superblock.h"

#define PLAN_MAX_INSNS 127

/* How an instruction hands control on. */
typedef enum {
    GOES_ON, /* to the next instruction, or to the next pass of a rep */
    GOES_JUMPING,
    GOES_CALLING,
    GOES_RETURNING,
    GOES_TO_CORE, /* which resumes the thread afresh, as after a system call */
} Going;

/* What the engine must do at an exit, once it has counted it. */
typedef enum {
    WAY_STAY,        /* nothing; but see guest_function_runs() */
    WAY_JUMP,        /* transfer_through() */
    WAY_CALL,        /* transfer_call() */
    WAY_PUSHED_CALL, /* the same, for a jump after a push of the return address */
    WAY_RETURN,      /* transfer_return() */
    WAY_GOTO_TB,     /* as WAY_STAY, but QEMU changes the jump's target */
} Way;

typedef struct {
    Addr target; /* 0 if only a register or memory tells */
    Place *place;
    Addr return_address; /* as in a Frame; for a pushed call, what to add to the frame's `sp` */
    UInt slot;           /* add one to this, */
    UChar steps;         /* this to thread_regs.steps, */
    UShort progress;     /* and this to thread_regs.progress */
    UChar way;
    UChar mark;
    Bool is_goto_ptr; /* so its target is the start of a TB, or the epilogue */
    Bool loops;       /* it is a jump backwards or an indirect one: no loop is without either */
} Exit;

typedef struct Plan {
    const Origin *origin;
    FunctionCode *code;
    Insn insn; /* the one at hand, and its place */
    Place *place;
    const InsnStart *row; /* in a TB, its guest instruction */
    Int guest_transfer; /* if not zero, the engine puts it in thread_regs before this instruction */
    UChar mark;         /* for a call of a landmark: what its rule `mark` said of this TB */
    UInt insn_count;
    UInt guest_insn_count;
} Plan;

void plan_start(Plan *plan, const Origin *origin);

/* Whether the superblock can go on into this instruction. */
Bool plan_takes(const Plan *plan, const Insn *insn);

/* Adds an instruction, with its length even if the decoder declined it; or with none, to trap. */
void plan_insn(Plan *plan, const Insn *insn);

/*
 * Charges the instruction at hand with one more of an event, on the way to the exits that follow.
 */
void plan_charge(Plan *plan, Event event);

/* Adds `weight` to a number each time the instruction at hand completes, while counting is on. */
void plan_tally(Plan *plan, ULong *number, Int weight);

/* Slots for `count` events of the instruction at hand, which the engine adds to itself. */
UInt plan_counters(Plan *plan, const Event *events, UInt count);

Exit plan_exit(Plan *plan, Going going, Addr target);

/* The size of the superblock, and then the superblock, made in that much memory. */
SizeT plan_bytes(const Plan *plan);
Superblock *plan_finish(const Plan *plan, void *memory);

#endif
