/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds one instrumented superblock and its plan together, and keeps it until it is discarded. */
#ifndef TCGPROF_ENGINE_VEX_BUILDER_H
#define TCGPROF_ENGINE_VEX_BUILDER_H

#include "count/plan.h"
#include "engine/vex/ir.h"

typedef struct {
    IRSB *out;
    Plan plan;
    IRExpr *self;       /* a constant for the Superblock, once that is made */
    IRStmt *names_self; /* puts that in thread_regs, which only a fault needs */
    Bool may_fault;
    XArray *exits;
    IRExpr *regs;     /* the address of thread_regs */
    Bool has_stepped; /* a branch's side exit has added the steps for the other way too */
} Builder;

void builder_thread_starts(ThreadId tid);

void builder_start(Builder *builder, IRSB *out, const Origin *origin);

/* `key` is the address by which Valgrind will discard it. */
void builder_finish(Builder *builder, Addr key);
void builder_discarded(Addr key);

/* A constant for a copy of the exit, which lasts as long as the superblock. */
IRExpr *builder_keep_exit(Builder *builder, const Exit *exit);

/* The address of a member of thread_regs, and the word that is there. */
IRExpr *builder_address(Builder *builder, const void *member);
IRExpr *builder_load(Builder *builder, const void *member);

/* The address of one of these slots. */
IRExpr *builder_slot(Builder *builder, IRExpr *slots, UInt slot);

void builder_add_to_slot(Builder *builder, UInt slot, IRExpr *amount);

/* Adds to a slot of its own, for an event of the instruction at hand. */
void builder_count(Builder *builder, Event event, IRExpr *amount);

#endif
