/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Builds one instrumented block and its charges together.
 *
 * Charges go to the current run: a stretch that no branch leaves. Its slot is added to once, at the
 * start of its last instruction, so that a fault never falls between that and the exit.
 */
#ifndef TCGPROF_ENGINE_VEX_BUILDER_H
#define TCGPROF_ENGINE_VEX_BUILDER_H

#include "count/origin.h"
#include "count/thread.h"
#include "engine/vex/ir.h"
#include "host/registers.h"

#define THREAD_REG(field) (HOST_REGISTERS_BYTES + (Int)offsetof(ThreadRegs, field))

typedef struct {
    IRSB *out;
    const Origin *origin;
    FunctionCode *code;

    /* The instruction at hand. */
    Addr address;
    UInt length;
    Place *place;
    Bool can_fault;

    IRExpr *sp; /* the stack pointer, if the superblock has set it */

    UInt slot_count;
    CallSite *sites;
    Int run_slot;  /* -1 until the run has a charge */
    Int bumped_at; /* -1 until it has been counted */
    Word run_first_charge;
} Builder;

void builder_start(Builder *builder, IRSB *out, const Origin *origin);

/* `key` is the address by which Valgrind will discard it. */
void builder_finish(Builder *builder, Addr key, UInt serial);

void builder_charge(Builder *builder, void *target, UInt event, Int weight);

/* Counts the run here. It can still be charged until it is ended. */
void builder_count_run(Builder *builder);
void builder_end_run(Builder *builder);

/* A slot of its own for an event at the current place, which the caller's IR adds to. */
UInt builder_counter(Builder *builder, Event event);
CallSite *builder_site(Builder *builder, Entry entry, Bool is_direct, Bool is_inline);

IRExpr *builder_slots(Builder *builder);
IRExpr *builder_slot_address(Builder *builder, IRExpr *slots, UInt slot);
void builder_add_to_slot(Builder *builder, UInt slot, IRExpr *amount);
IRExpr *builder_sp(Builder *builder);

/* Calls a function that may read the registers, and change the thread's ThreadRegs. */
void builder_call(Builder *builder, IRExpr *guard, const HChar *name, void *function,
                  IRExpr **arguments);

#endif
